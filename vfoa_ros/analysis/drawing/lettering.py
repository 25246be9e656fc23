"""Text in any script, as masks. OpenCV's own fonts have ASCII alone."""

import shutil
import subprocess
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

LONGEST = 28  # Characters of a name that are shown.


@lru_cache(maxsize=512)
def lettering(text: str, height: int, bold: bool = False) -> NDArray[np.float32]:
    """Return one line of text as coverage from 0 to 1, with letters ``height`` pixels high."""
    text = ''.join(letter if letter.isprintable() else ' ' for letter in text)
    if len(text) > LONGEST:
        text = text[: LONGEST - 1] + '…'
    font = _font(frozenset(letter for letter in text if not letter.isascii()), height, bold)
    image = Image.new('L', (int(font.getlength(text)) + 2, int(1.45 * height)))
    ImageDraw.Draw(image).text((1, int(1.08 * height)), text, fill=255, font=font, anchor='ls')
    return np.asarray(image, dtype=np.float32) / np.float32(255)


@lru_cache(maxsize=64)
def _font(
    letters: frozenset[str], height: int, bold: bool
) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Ask fontconfig for an installed font with these letters. Pillow's own has Latin only."""
    if shutil.which('fc-match'):
        codes = ' '.join(f'{ord(letter):x}' for letter in sorted(letters) or 'a')
        pattern = f'sans-serif:charset={codes}' + ':bold' * bold
        command = ['fc-match', '--format=%{index} %{file}', pattern]
        index, _, file = subprocess.run(command, capture_output=True).stdout.partition(b' ')
        if file:
            return ImageFont.truetype(file, height, int(index))
    font = ImageFont.load_default()
    return font.font_variant(size=height) if isinstance(font, ImageFont.FreeTypeFont) else font
