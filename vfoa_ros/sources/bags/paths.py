"""Telling a bag from other inputs by its path, which needs no rosbags."""

from pathlib import Path

METADATA = 'metadata.yaml'
BAG_SUFFIXES = ('.db3', '.mcap', '.zstd')


def is_bag(path: Path) -> bool:
    """Tell whether this is a bag's folder or one of its files."""
    if path.is_dir():
        return any(file.name == METADATA or file.suffix in BAG_SUFFIXES for file in path.iterdir())
    return path.name == METADATA or path.suffix in BAG_SUFFIXES


def files_of(path: Path) -> list[Path]:
    """List what an input consists of: itself, a folder's files, or the rest of its bag."""
    if path.is_dir():
        return [path, *filter(Path.exists, path.iterdir())]
    beside = filter(is_bag, filter(Path.is_file, path.parent.iterdir())) if is_bag(path) else []
    return [path, *beside] if path.exists() else []


def stem_of(path: Path) -> str:
    """Return an input's name without its endings. A folder has none."""
    if path.is_dir() or path.name == METADATA:
        return (path if path.is_dir() else path.parent).resolve().name
    return Path(path.name.removesuffix('.zstd')).stem
