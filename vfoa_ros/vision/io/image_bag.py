"""A bag's images as footage, for `vfoa headpose`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from vfoa_ros.errors import VfoaError
from vfoa_ros.sources.bags.bag import Bag
from vfoa_ros.sources.messages.stamps import stamp_of
from vfoa_ros.vision.io.footage import Footage, StampedImage
from vfoa_ros.vision.io.images import decode_message

RAW, COMPRESSED = 'sensor_msgs/msg/Image', 'sensor_msgs/msg/CompressedImage'
INFO = 'sensor_msgs/msg/CameraInfo'


def image_bag(path: Path, wanted: str | None) -> Footage:
    with Bag(path) as bag:
        topic = _image_topic(bag, wanted)
        return Footage(_images(path, topic), bag.count([topic]))


def _image_topic(bag: Bag, wanted: str | None) -> str:
    topics = sorted(topic for topic, kind in bag.topics.items() if kind in (RAW, COMPRESSED))
    if not topics:
        raise VfoaError(f'{bag.path}: no topic has images')
    if wanted:
        chosen = [topic for topic in topics if topic.lstrip('/') == wanted.lstrip('/')]
    else:  # A compressed twin is the same camera.
        chosen = [t for t in topics if t not in [f'{other}/compressed' for other in topics]]
    if len(chosen) != 1:
        cause = f'no images on {wanted}' if wanted else 'several topics have images'
        raise VfoaError(f'{bag.path}: {cause}; choose one of {", ".join(topics)} with --topic')
    return chosen[0]


def _images(path: Path, topic: str) -> Iterator[StampedImage]:
    with Bag(path) as bag:
        beside = topic.removesuffix('/compressed').rpartition('/')[0] + '/camera_info'
        infos = [beside] if bag.topics.get(beside) == INFO else []
        # A driver may send its calibration only after the first images.
        info = next((message for _, _, message in bag.messages(infos)), None)
        stamped = None
        for name, arrived, message in bag.messages([topic, *infos]):
            if name != topic:
                info = message
                continue
            try:
                image = decode_message(message)
            except VfoaError as error:
                raise VfoaError(f'{path}: {topic}: {error}') from None
            stamp = stamp_of(message.header)
            stamped = stamped or bool(stamp)
            yield StampedImage(path.name, stamp if stamped else arrived, image, info)
