"""The messages of a rosbag2 bag: a folder or one file, sqlite3 or MCAP, compressed or split."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.rosbag2 import Reader

from vfoa_ros.errors import VfoaError
from vfoa_ros.sources.bags.paths import METADATA
from vfoa_ros.sources.bags.types import typestore

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD_MAGIC = b'\x28\xb5\x2f\xfd'


class Bag:
    """A context manager. ``topics`` gives the type of each topic that has messages."""

    def __init__(self, path: Path) -> None:
        self.path = path.parent if path.name == METADATA else path
        self.topics: dict[str, str] = {}

    def __enter__(self) -> Bag:
        if self.path.is_dir() and not (self.path / METADATA).exists():
            raise VfoaError(
                f'{self.path}: the bag has no {METADATA}, as when its recording is cut off; '
                'run ros2 bag reindex, or name one of its files'
            )
        for file in self.path.glob('*.db3') if self.path.is_dir() else [self.path]:
            if file.suffix == '.db3' and _ends_within_a_page(file):
                raise VfoaError(f'{file}: the bag is truncated')
        with ExitStack() as stack, self._reading():
            self._reader = stack.enter_context(Reader(self._openable(stack)))
            self._open = stack.pop_all()
        self.topics = {c.topic: c.msgtype for c in self._reader.connections if c.msgcount}
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def count(self, topics: Collection[str]) -> int:
        return sum(c.msgcount for c in self._reader.connections if c.topic in topics)

    def raw(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """Yield the topic, the time of arrival and the CDR bytes of each message, in order."""
        connections = [c for c in self._reader.connections if c.topic in topics]
        found = 0
        with self._reading():
            for connection, time, data in self._reader.messages(connections) if connections else ():
                found += 1
                # Only the metadata, which a lone file lacks, says that messages are compressed.
                cdr = zstd.decompress(data) if data[:4] == _ZSTD_MAGIC else bytes(data)
                yield connection.topic, time, cdr
        if found < self.count(topics):
            raise VfoaError(
                f'{self.path}: the bag is truncated: {found} of its {self.count(topics)} messages '
                'are there'
            )

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]:
        """Yield as ``raw`` does, but each message with its fields."""
        deserialize = typestore().deserialize_cdr
        for topic, time, data in self.raw(topics):
            try:
                message = deserialize(data, self.topics[topic])
            except Exception:
                raise VfoaError(
                    f'{self.path}: a message on {topic} is damaged, or is no {self.topics[topic]}'
                ) from None
            yield topic, time, message

    def _openable(self, stack: ExitStack) -> Path:
        """Return the path, or a stand-in for one that rosbags cannot open as it is."""
        packed = self.path.suffix == '.zstd' and self.path.is_file()
        if not packed and not set('?#%') & set(str(self.path)):  # It makes a URI of the path.
            return self.path
        suffix = Path(self.path.name.removesuffix('.zstd')).suffix if self.path.is_file() else ''
        stand_in = Path(stack.enter_context(TemporaryDirectory(prefix='vfoa-')), f'bag{suffix}')
        if packed:
            with zstd.open(self.path) as source, stand_in.open('wb') as sink:
                shutil.copyfileobj(source, sink)
        else:
            stand_in.symlink_to(self.path.resolve())
        return stand_in

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Damage surfaces as whatever the database, the MCAP parser or a decompressor raises."""
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) and error.errno:
                raise
            cause = ' '.join(str(error).split()) or type(error).__name__
            raise VfoaError(f'{self.path}: the bag is truncated or damaged: {cause}') from None


def _ends_within_a_page(database: Path) -> bool:
    """SQLite notices whole pages that are missing, but reads the rest of a cut one as zeros."""
    with database.open('rb') as file:
        page_size = int.from_bytes(file.read(18)[16:], 'big')
    return page_size > 1 and database.stat().st_size % page_size != 0
