"""From a sighting in any TF frame to the model's Observation."""

from collections.abc import Collection

from vfoa_ros.model.data.heads import Heads, new_heads
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.scene import UNFOCUSED, Scene, Target
from vfoa_ros.model.settings.inputs import InputSettings
from vfoa_ros.people.face_names import FaceNames, Renaming
from vfoa_ros.sources.messages.ros4hri import with_poses
from vfoa_ros.sources.messages.sighting import ReportedHead, Sighting
from vfoa_ros.sources.messages.stamps import NEWEST
from vfoa_ros.sources.messages.targets import Targets
from vfoa_ros.sources.problems import Problems
from vfoa_ros.sources.tf.decoding_frame import DecodingFrame, is_fixed
from vfoa_ros.sources.tf.frame_tree import FrameTree, NoTransformError
from vfoa_ros.sources.tf.transform import IDENTITY, direction


class Placer:
    """Brings heads and targets into the decoding frame, and gives each head a usable id."""

    def __init__(self, scene: Scene, settings: InputSettings, problems: Problems) -> None:
        self.scene, self.settings = scene, settings
        self.tree = FrameTree(problems)
        self.decoding = DecodingFrame(self.tree)
        self.targets = Targets(self.tree, self.decoding, problems)
        self.targets.set_scene(Scene(), scene)
        self.face_names = FaceNames()
        self._problems = problems
        self._input_frame: str | None = None
        self._changes = 0  # The changes of decoding frame that have been acted on.
        self._seen_people = False

    def observe(self, sighting: Sighting, now: int, patient: bool) -> Observation:
        """Place a sighting. A missing link raises, and while ``patient`` a late one does too."""
        if sighting.faces:
            sighting = with_poses(sighting, self.tree, now, patient, self._problems)
            if patient and self.face_names.awaits_person([head.person for head in sighting.heads]):
                raise NoTransformError("a new face's person is not known yet")
        heads = self._in_decoding_frame(sighting, now, patient)
        restart = self._must_restart()
        renamed: tuple[Renaming, ...] = ()
        if sighting.faces:
            heads, renamed = self._named(heads, sighting.stamp)
        self.targets.place(sighting.sent, self._robot_frame())
        usable = self._usable(heads)
        self._seen_people |= bool(usable)
        return Observation(
            sighting.stamp,
            tuple(usable),
            _records(usable.values()),
            self.targets.placed,
            sighting.speaking,
            sighting.mentioned,
            renamed,
            restart,
        )

    def newest_targets(self) -> tuple[Target, ...]:
        """Place the targets by the newest transforms, whether or not anybody has been seen."""
        self.decoding.guess(self.scene.frame)
        if self.decoding.name is not None:
            self.targets.place(NEWEST, self._robot_frame())
        return self.targets.placed

    def _in_decoding_frame(self, sighting: Sighting, now: int, patient: bool) -> list[ReportedHead]:
        source, decoding = sighting.frame, self.decoding
        if not sighting.heads:
            # An empty message's frame is often left unset, so it cannot overrule a real one.
            if decoding.name is None or decoding.name in self.tree.lineage(source):
                decoding.choose(source, self.scene.frame, now, patient)
                self._input_frame = self._input_frame or source
            return []
        decoding.choose(source, self.scene.frame, now, patient)
        transform = decoding.reach(source, sighting.sent, now, patient)
        self._input_frame = source
        if transform is IDENTITY:
            return sighting.heads
        return [head.transformed(transform) for head in sighting.heads]

    def _must_restart(self) -> bool:
        """Tell whether the decoding frame has changed since people were seen in it."""
        if self._changes == self.decoding.changes:
            return False
        self._changes = self.decoding.changes
        restart, self._seen_people = self._seen_people, False
        return restart

    def _named(
        self, heads: list[ReportedHead], stamp: int
    ) -> tuple[list[ReportedHead], tuple[Renaming, ...]]:
        """Replace the ids of ROS4HRI faces with lasting names."""
        positions = {head.person: head.position for head in heads}
        names, renamed = self.face_names.name(positions, stamp, self.settings)
        named = [head._replace(person=name) for name, head in zip(names, heads, strict=True)]
        return named, tuple((old, new) for old, new in renamed if not self._fault(new))

    def _robot_frame(self) -> str | None:
        if self.settings.robot_frame or not self.targets.needs_robot_frame:
            return self.settings.robot_frame.lstrip('/')
        frame = self._input_frame
        if frame is not None and is_fixed(fixed := frame or self.decoding.name or ''):
            self._problems.report(
                'no_robot',
                f'the input is in {fixed!r}, which does not say where the robot is: '
                'set robot_frame, or place the robot in a scene file',
            )
            return None
        return frame

    def _usable(self, heads: list[ReportedHead]) -> dict[str, ReportedHead]:
        usable: dict[str, ReportedHead] = {}
        for head in heads:
            name = head.person
            if fault := 'its id is there twice' if name in usable else self._fault(name):
                self._problems.report('bad_id', f'dropped the head {name!r}: {fault}')
            else:
                usable[name] = head
        return usable

    def _fault(self, name: str) -> str:
        if not name:
            return 'its id is empty'
        return 'a target has that name' if name == UNFOCUSED or name in self.targets else ''


def _records(heads: Collection[ReportedHead]) -> Heads:
    records = new_heads(
        len(heads),
        position=[head.position for head in heads],
        pose=[direction(head.facing) for head in heads],
        confidence=[head.confidence for head in heads],
    )
    if any(head.gaze for head in heads):
        records['gaze'] = [direction(head.gaze) if head.gaze else (0.0, 0.0) for head in heads]
        records['gaze_confidence'] = [head.gaze_confidence for head in heads]
    return records
