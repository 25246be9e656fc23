"""Messages in, observations out: the one way into the model for the live node and for bags.

Messages are read by their fields' names, so ROS's own and a bag's are alike. ``now`` is when a
message arrived, in nanoseconds: the node's clock, or the time that a bag recorded.
"""

from collections import deque
from collections.abc import Callable, Sized
from typing import Any

from vfoa_ros.model.data.limits import MAX_PEOPLE
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.scene import Scene, Target
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.settings.inputs import InputSettings
from vfoa_ros.sources.messages.dialog import DialogBuffer
from vfoa_ros.sources.messages.pairing import Pairing, Report
from vfoa_ros.sources.messages.placer import Placer
from vfoa_ros.sources.messages.sighting import (
    ReportedHead,
    Sighting,
    read_gazes,
    read_heads,
    read_pose,
)
from vfoa_ros.sources.messages.stamps import NEWEST, Timebase, stamp_of, waited
from vfoa_ros.sources.problems import Problems
from vfoa_ros.sources.tf.frame_tree import NoTransformError

_MOST_HELD = 1000


class Intake:
    """Holds poses, in order, until their transforms have come or ``transform_wait`` has passed.

    A method that can complete observations returns them. What is dropped goes to ``problems``.
    The owner may set ``has_publisher``, which tells whether to expect messages on a topic.
    """

    def __init__(self, scene: Scene, settings: InputSettings) -> None:
        self.problems = Problems()
        self.has_publisher: Callable[[str], bool] = lambda topic: False
        self._placer = Placer(scene, settings, self.problems)
        self._timebase = Timebase(self.problems)
        self._dialog = DialogBuffer()
        self._pairing = Pairing(lambda: self.has_publisher('head_gazes'))
        self._held: deque[Sighting] = deque()

    @property
    def settings(self) -> InputSettings:
        return self._placer.settings

    @settings.setter
    def settings(self, settings: InputSettings) -> None:
        self._placer.settings = settings

    @property
    def scene(self) -> Scene:
        return self._placer.scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        self._placer.targets.set_scene(self._placer.scene, scene)
        self._placer.scene = scene

    @property
    def decoding_frame(self) -> str | None:
        """The TF frame of the observations' coordinates, once it is known."""
        return self._placer.decoding.name

    @property
    def turned_upright(self) -> bool:
        """Whether that frame is optical, so that its z, -x and -y serve as x, y and z."""
        return self._placer.decoding.optical

    @property
    def holding(self) -> bool:
        """Whether poses are waiting, so that ``tick`` should be called soon."""
        return bool(self._held or self._pairing.waiting)

    def placed_targets(self) -> tuple[Target, ...]:
        """Return the targets where they are now, also before anybody is seen."""
        return self._placer.newest_targets()

    def head_poses(self, message: Any, now: int) -> list[Observation]:
        """Take in a HeadPoseArray."""
        return self._pair(Report(message, False, stamp_of(message.header), now))

    def head_gazes(self, message: Any, now: int) -> list[Observation]:
        """Take in a HeadGazeArray, which replaces any HeadPoseArray with the same stamp."""
        return self._pair(Report(message, True, stamp_of(message.header), now))

    def pose(self, person: str, message: Any, now: int) -> list[Observation]:
        """Take in one person's PoseStamped."""
        heads = read_pose(person, message.pose, self.settings.pose_axes, self.problems)
        return self._hold(person, message.header, now, heads) + self.tick(now)

    def faces(self, message: Any, now: int) -> list[Observation]:
        """Take in the IdsList of ROS4HRI's tracked faces."""
        if self._is_too_many(message.ids):
            return []
        faces = tuple(dict.fromkeys(message.ids))
        return self._hold('faces', message.header, now, [], faces) + self.tick(now)

    def transforms(self, message: Any, now: int) -> list[Observation]:
        """Take in a TFMessage of /tf."""
        self._placer.tree.add(message, now, static=False)
        return self.tick(now)

    def static_transforms(self, message: Any, now: int) -> list[Observation]:
        """Take in a TFMessage of /tf_static."""
        self._placer.tree.add(message, now, static=True)
        return self.tick(now)

    def persons(self, message: Any) -> None:
        """Take in the IdsList of ROS4HRI's tracked persons."""
        self._placer.face_names.expects_persons |= bool(message.ids)

    def person_face(self, person: str, message: Any) -> None:
        """Take in the String that names a person's face."""
        self._placer.face_names.owners.assign(person, message.data)

    def person_voice(self, person: str, message: Any) -> None:
        """Take in the String that names a person's voice."""
        self._dialog.owners.assign(person, message.data)

    def speaking(self, voice: str, message: Any, now: int) -> None:
        """Take in a voice's ``is_speaking`` Bool."""
        self._dialog.set_voice(voice, message.data, now)

    def targets(self, message: Any) -> None:
        """Take in a TargetArray."""
        self._placer.targets.update(message)

    def dialog_context(self, message: Any) -> None:
        """Take in a DialogContext."""
        self._dialog.add(message.speaking, message.mentioned)

    def tick(self, now: int, *, final: bool = False) -> list[Observation]:
        """Release the poses that need wait no longer; all of them if the input has ended."""
        ended = self._hold_reports(self._pairing.overdue(now, final=final))
        return ended + self._release(now, final=final)

    def _pair(self, report: Report) -> list[Observation]:
        return self._hold_reports(self._pairing.add(report)) + self._release(report.arrived)

    def _hold_reports(self, reports: list[Report]) -> list[Observation]:
        ended = []
        for message, has_gaze, _, arrived in reports:
            if not self._is_too_many(message.heads):
                heads = (read_gazes if has_gaze else read_heads)(message.heads, self.problems)
                ended += self._hold('head_poses', message.header, arrived, heads)
        return ended

    def _release(self, now: int, *, final: bool = False) -> list[Observation]:
        observations, held = [], self._held
        while held:
            patient = not final and self._may_wait(now)
            try:
                observations.append(self._placer.observe(held[0], now, patient))
            except NoTransformError as error:
                if patient:
                    break
                self.problems.report('no_transform', f'dropped poses: {error}')
            held.popleft()
        return observations

    def _hold(
        self,
        source: str,
        header: Any,
        now: int,
        heads: list[ReportedHead],
        faces: tuple[str, ...] = (),
    ) -> list[Observation]:
        """Queue a sighting. If its stamp starts a new run, return the rest of the old one."""
        stamp = sent = stamp_of(header)
        ended: list[Observation] = []
        if sent or heads or faces:
            stamp = self._timebase.read(source, sent, now)
            if self._timebase.went_back:
                ended = self._release(now, final=True)
                self._placer.tree.rewind(stamp)
        else:  # An empty message with no stamp says nothing about anybody's clock.
            stamp = self._timebase.latest
        frame = header.frame_id.lstrip('/')
        speaking, mentioned = self._dialog.take(now)
        sent = sent if sent == stamp else NEWEST
        self._held.append(Sighting(stamp, sent, now, frame, heads, faces, speaking, mentioned))
        return ended

    def _may_wait(self, now: int) -> bool:
        held, longest = self._held, self.settings.transform_wait * SECOND
        return 0 <= waited(held[0], held[-1], now) < longest and len(held) < _MOST_HELD

    def _is_too_many(self, people: Sized) -> bool:
        if too_many := len(people) > MAX_PEOPLE:
            text = f'dropped a message with {len(people)} people: the limit is {MAX_PEOPLE}'
            self.problems.report('too_many_people', text)
        return too_many
