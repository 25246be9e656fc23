"""`./dev demo`: a simulated visit, played to the real node and to the museum guide."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click
import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rich.console import Console
from sandbox import node_command, private_graph, running

from vfoa_ros.analysis.simulation import simulate
from vfoa_ros.model.data.scene import Scene
from vfoa_ros.model.data.time import SECOND
from vfoa_ros.msg import FocusArray, FocusEvent
from vfoa_ros.nodes.common.qos import EVENTS
from vfoa_ros.sources.config.scene_file import write_scene
from vfoa_ros.sources.csv.writing import write_recording
from vfoa_ros.sources.messages.stamps import stamp_of

SEED, SECONDS = 0, 45
STYLES = {'robot': 'bold cyan', 'person': 'bold green', 'object': 'bold yellow'}

console = Console(highlight=False, soft_wrap=True)


class Onlooker(Node):
    """Tells what happens, and keeps the answers."""

    def __init__(self):
        super().__init__('demo')
        self.answers = {}
        self.create_subscription(FocusArray, 'focus', self.keep, 1000)
        self.create_subscription(FocusEvent, 'focus_events', self.tell, EVENTS)

    def keep(self, message):
        for focus in message.people:
            self.answers[stamp_of(message.header), focus.person_id] = focus.target_id

    def tell(self, event):
        people = ' and '.join(event.person_ids)
        target = f'[{STYLES.get(event.target_kind, "bold")}]{event.target_id}[/]'
        sentences = {
            FocusEvent.LOOK_BEGAN: f'{people} looks at {target}',
            FocusEvent.MUTUAL_GAZE_BEGAN: f'[dim]{people} look at each other[/]',
            FocusEvent.JOINT_ATTENTION_BEGAN: f'[dim]{people} both look at {event.target_id}[/]',
        }
        if event.type in sentences:
            console.print(f'{stamp_of(event.header) / SECOND:5.1f} s  {sentences[event.type]}')


def play(visit, rate, folder):
    """Run the node, the guide and the player, each in its own process. Return the answers."""
    scene, recording = folder / 'scene.yaml', folder / 'visit.csv'
    write_scene(scene, Scene(visit.situations[0].targets, 'odom'))
    write_recording(recording, visit)
    on_its_clock = ['--ros-args', '-p', 'use_sim_time:=true', '--log-level', 'error']
    commands = (
        [*node_command('vfoa_node', scene=scene), *on_its_clock],
        [sys.executable, Path(__file__).with_name('museum_guide.py'), *on_its_clock],
        [sys.executable, '-m', 'vfoa_ros.cli', 'replay', recording, f'--rate={rate}'],
    )
    onlooker = Onlooker()
    with ExitStack() as stack:
        # In a session of their own, they hear of Ctrl-C once, from us.
        node, _ = (stack.enter_context(running(c, start_new_session=True)) for c in commands[:2])
        player = stack.enter_context(running(commands[2], stderr=subprocess.PIPE, text=True))
        while node.poll() is None and player.poll() is None:
            rclpy.spin_once(onlooker, timeout_sec=0.1)
        if node.poll() is not None:
            raise click.ClickException('vfoa_node has stopped')
        if player.returncode:
            raise click.ClickException(player.stderr.read().strip())
    return onlooker.answers


@click.command('./dev demo')
@click.option('--rate', type=click.FloatRange(0.1, 20), default=2.0, help='Times real time.')
def main(rate):
    """Show who looks at what during a simulated visit to a robot."""
    console.print(
        f'Two simulated visitors stand before a robot and three paintings for {SECONDS} seconds, '
        f'played {rate:g} times as fast.\nvfoa_node gets only their head poses.\n'
    )
    visit = simulate('visit', SEED, SECONDS)
    with private_graph(), tempfile.TemporaryDirectory() as folder:
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        answers = play(visit, rate, Path(folder))
        rclpy.shutdown()
    rows = zip(visit.time.tolist(), visit.person.tolist(), visit.label.tolist(), strict=True)
    right = [
        answers.get((stamp, visit.people[person])) == visit.labels[label]
        for stamp, person, label in rows
        if label >= 0
    ]
    console.print(f'\n[bold]{sum(right) / len(right):.0%} of {len(right)} head poses right.[/]')


if __name__ == '__main__':
    main(prog_name='./dev demo')
