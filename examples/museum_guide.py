#!/usr/bin/env python3
"""A museum guide that names a painting, and waits until its visitors have looked at it.

Run it beside vfoa_node. It prints what a robot would say.
"""

from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node

from vfoa_ros.client import Attention
from vfoa_ros.msg import FocusEvent

TOUR = {
    'landscape': 'It was painted outdoors, in a single afternoon.',
    'portrait': 'Nobody knows who she was.',
    'still_life': 'There is a snail behind the lemon.',
}
PATIENCE = 15.0  # seconds


class MuseumGuide(Node):
    def __init__(self):
        super().__init__('museum_guide')
        self.to_show = list(TOUR)
        self.painting = None
        self.named_at = self.reminded_at = 0.0
        self.attention = Attention(self)
        self.attention.on(FocusEvent.PERSON_APPEARED, self.greet)
        self.create_timer(0.2, self.carry_on)

    def greet(self, event):
        self.say(f'Welcome, {event.person_id}.')

    def carry_on(self):
        now = self.get_clock().now().nanoseconds / 1e9
        if self.painting is None:
            if self.to_show and self.attention.looking_at_robot():
                self.painting, self.named_at = self.to_show.pop(0), now
                self.point_out('Please look at', now)
        elif self.everybody_looked(within=now - self.named_at):
            self.say(f'You have all seen the {self.painting}. {TOUR[self.painting]}')
            self.painting = None
        elif self.attention.people() and now - self.reminded_at > PATIENCE:
            self.point_out('Do not miss', now)

    def everybody_looked(self, within):
        visitors = self.attention.people()
        looked = [self.attention.looked_at(each, self.painting, within) for each in visitors]
        return visitors and all(looked)

    def point_out(self, words, now):
        self.say(f'{words} the {self.painting}.')
        self.attention.mention(self.painting)
        self.reminded_at = now

    def say(self, sentence):
        print(f'Guide: {sentence}', flush=True)


if __name__ == '__main__':
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(MuseumGuide())
