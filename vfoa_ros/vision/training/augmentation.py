"""Random changes to training photos, so that a dozen people in one room stand for many."""

from dataclasses import replace

import cv2
import numpy as np

from vfoa_ros.model.data.arrays import Floats
from vfoa_ros.vision.detection.face import Face, Image, cut_out, resized
from vfoa_ros.vision.pose.orientation import Orientation

PIXELS = 128


def mirrored(image: Image, face: Face, orientation: Orientation) -> tuple[Image, Face, Orientation]:
    """Show the box in a mirror. The five points are not mirrored."""
    centre = np.array([image.shape[1] - 1 - face.centre[0], face.centre[1]])
    return cv2.flip(image, 1), replace(face, centre=centre), orientation.mirrored()


def jittered(face: Face, random: np.random.Generator) -> Face:
    """Move and stretch the box as much as a detector might."""
    centre = face.centre + random.normal(0, 0.03, 2) * face.extent
    return replace(face, centre=centre, extent=face.extent * random.normal(1, 0.04, 2))


def augmented(
    image: Image, face: Face, orientation: Orientation, random: np.random.Generator
) -> tuple[Image, Orientation]:
    """Show the face rolled, before another wall, in other light, through a worse camera."""
    roll, span = random.normal(0, 0.2), random.uniform(1.6, 2.4)
    centre = face.centre + random.normal(0, 0.06 * face.size, 2)
    patch = cut_out(image, centre, span * face.size, PIXELS, roll).astype('f4')
    if random.random() < 0.75:
        wall = _wall(patch, span)
        pattern = 255 * random.uniform(0.1, 1) * _blotches(random, 24, 3)
        patch = patch * (1 - wall) + pattern * wall
    shading = np.exp((_blotches(random, 6, 1) - 0.5) * random.uniform(0, 1.8))
    patch *= shading * random.uniform(0.85, 1.15, 3) * random.uniform(0.5, 1.1)
    if random.random() < 0.3:  # something in the way
        (top, left), (height, width) = random.integers(20, 100, 2), random.integers(10, 40, 2)
        patch[top : top + height, left : left + width] = random.uniform(0, 255, 3)
    return _coarsened(patch, random), orientation.rolled(-roll)


def _wall(patch: Image, span: float) -> Floats:
    """How much each pixel is pale wall, or outside the photo. The face's middle never is."""
    blue, green, red = cv2.split(patch)
    pale = (red - blue < 12) & (np.minimum(np.minimum(blue, green), red) > 120)
    blank = cv2.GaussianBlur((pale | (blue + green + red == 0)).astype('f4'), (0, 0), 1)
    down, across = np.indices((PIXELS, PIXELS), 'f4') / PIXELS - 0.5
    wall: Floats = blank * np.clip((np.hypot(across, 0.8 * down) * span - 0.2) * 6, 0, 1)
    return wall[..., None]


def _blotches(random: np.random.Generator, most: int, channels: int) -> Image:
    count = random.integers(2, most)
    style = cv2.INTER_NEAREST if channels > 1 and random.random() < 0.5 else cv2.INTER_CUBIC
    coarse = random.random((count, count, channels), np.float32)
    return cv2.resize(coarse, (PIXELS, PIXELS), interpolation=style).reshape(PIXELS, PIXELS, -1)


def _coarsened(patch: Image, random: np.random.Generator) -> Image:
    side = int(PIXELS * random.uniform(0.35, 1.0))
    noise = random.standard_normal((side, side, 1), np.float32) * random.uniform(0, 4)
    small = np.clip(resized(patch, side, side) + noise, 0, 255).astype(np.uint8)
    coarse: Image = cv2.resize(small, (PIXELS, PIXELS))
    return coarse
