"""vfoa_node: head poses in; who looks at what, events and pictures out."""

import time

from rclpy.duration import Duration
from rclpy.node import Node

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.data.observation import Observation
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.model.events import Announcer, Event
from vfoa_ros.model.tracker import Focuses, Tracker
from vfoa_ros.msg import FocusArray, FocusEvent
from vfoa_ros.nodes.common.diagnostics import Diagnostics, Health, steady_timer
from vfoa_ros.nodes.common.running import run
from vfoa_ros.nodes.common.silence import SILENCE, why_silent
from vfoa_ros.nodes.common.subscriptions import EVENTS
from vfoa_ros.nodes.focus import answers
from vfoa_ros.nodes.focus.clock import RunningClock
from vfoa_ros.nodes.focus.configuration import Configuration
from vfoa_ros.nodes.focus.everybody import Everybody
from vfoa_ros.nodes.focus.inputs import HAS_ROS4HRI, Inputs
from vfoa_ros.nodes.focus.pictures import Pictures
from vfoa_ros.sources.messages.intake import Intake

TICK = 0.1
"""Seconds between two looks at the clock, and between two pictures."""


class VfoaNode(Node):
    """Passes messages through the same intake, tracker and announcer as ``vfoa decode`` does."""

    def __init__(self) -> None:
        super().__init__('vfoa_node')
        self._config = config = Configuration(self, self._reconfigure)
        self._time = RunningClock(self)
        self._intake = Intake(config.scene, config.settings)
        self._tracker = Tracker(config.settings)
        self._announcer = Announcer(config.settings)
        self._everybody = Everybody() if config.pose_topics else None
        self._latest: tuple[Observation, Focuses] | None = None  # None once the input has stopped.
        self._answered_at = self._answers = 0

        self._writer = answers.FocusWriter()
        self._focus = self.create_publisher(FocusArray, 'focus', 10)
        self._events = self.create_publisher(FocusEvent, 'focus_events', EVENTS)
        self._pictures = Pictures(self, self._intake)
        self._gazing = None
        if HAS_ROS4HRI:
            from vfoa_ros.nodes.focus.ros4hri import Gazing

            self._gazing = Gazing(self)
        self._inputs = Inputs(self, config, self._intake, self._time.now, self._decode)
        steady_timer(self, TICK, self._tick)
        Diagnostics(self, self._check_health)
        self.get_logger().info(f'listening to {", ".join(self._inputs.pose_topics)}')

    def finish(self) -> None:
        """End every look, and see that the news arrives."""
        self._announce(self._announcer.finish())
        self._events.wait_for_all_acked(Duration(seconds=0.5))

    def _reconfigure(self) -> None:
        settings = self._intake.settings = self._announcer.settings = self._config.settings
        self._tracker.configure(settings)
        if self._intake.scene is not self._config.scene:
            self._intake.scene = self._config.scene

    def _decode(self, frames: list[Observation]) -> None:
        for frame in frames:
            try:
                focuses = self._tracker.step(frame)
            except VfoaError as error:
                self._intake.problems.report('limit', f'dropped poses: {error}')
            else:
                self._answer(frame, focuses)

    def _answer(self, frame: Observation, focuses: Focuses) -> None:
        self._latest = frame, focuses
        if self._everybody:
            within = self._config.settings.person_lost_after
            self._latest = self._everybody.complete(frame, focuses, within)
        message = self._writer.write(self._latest[1], self._intake.decoding_frame or '')
        self._focus.publish(message)
        self._announce(self._announcer.step(focuses))
        if self._gazing:
            self._gazing.publish(message.header, focuses)
        self._answered_at = self._time.now()
        self._answers += 1

    def _announce(self, events: list[Event]) -> None:
        for event in events:
            self._events.publish(answers.focus_event(event, self._intake.decoding_frame or ''))

    def _tick(self) -> None:
        now = self._time.running_on(self._inputs.last_heard)
        self._decode(self._intake.tick(now))
        quiet = (now - self._answered_at) / SECOND
        if self._latest and quiet > self._config.settings.person_lost_after:
            self._latest = None
            self._announce(self._announcer.finish())
        if self._pictures.wanted and self._latest:
            self._pictures.publish(*self._latest, self._tracker.whereabouts())
        elif self._pictures.wanted:
            self._pictures.publish_targets(now)

    def _check_health(self) -> Health:
        self._inputs.match_publishers()
        problems = {
            kind: f'{text} ({times} times)' if times > 1 else text
            for kind, text, times in self._intake.problems.take()
        }
        if time.monotonic() - self._inputs.last_heard > SILENCE:
            reason = why_silent(self, self._inputs.pose_topics)
            problems[reason] = f'no focus is published: {reason}'
        if self._time.never_started and not self.count_publishers('/clock'):
            problems['clock'] = 'use_sim_time is set, but there is no publisher on /clock'
        values = {
            'answers a second': self._answers,
            'people': len(self._latest[0].people) if self._latest else 0,
            'decoding frame': self._intake.decoding_frame or '',
        }
        self._answers = 0
        return Health(problems, values)


def main() -> None:
    run(VfoaNode, at_end=VfoaNode.finish)


if __name__ == '__main__':
    main()
