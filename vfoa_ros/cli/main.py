"""The entry point: finds the commands, and turns their failures into one line."""

from __future__ import annotations

import importlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from vfoa_ros.errors import VfoaError


class Commands(click.Group):
    """Each module of this package that defines `command` is the command of its own name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        # Reading the modules spares `--help` the slow imports of those that are mere helpers.
        modules = sorted(Path(__file__).with_name('commands').glob('*.py'))
        return [module.stem for module in modules if b'\ndef command(' in module.read_bytes()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(
            f'{__package__}.commands.{cmd_name}'
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors():
            return super().invoke(ctx)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        hint = f" See '{error.ctx.command_path} --help'." if error.ctx else ''
        raise click.UsageError(' '.join(error.format_message().split()) + hint) from None
    except VfoaError as error:
        raise click.ClickException(' '.join(str(error).splitlines())) from None
    except ModuleNotFoundError as error:  # rosdep cannot install what only pip has.
        package = (error.name or '').partition('.')[0].replace('backports', 'backports.zstd')
        raise click.ClickException(f'this needs a Python package: pip install {package}') from None
    except BrokenPipeError:
        raise  # `vfoa decode ... | head` is no error, and click ends it quietly.
    except OSError as error:
        named = f'{error.filename}: {error.strerror}' if error.filename else str(error)
        raise click.ClickException(named) from None


@click.group(cls=Commands, context_settings={'help_option_names': ['-h', '--help']})
@click.version_option(package_name='vfoa_ros', message='%(package)s %(version)s')
def main() -> None:
    """Tell who is looking at whom or what, from head poses."""
    # Our matrices are small: a pool of BLAS threads only costs start-up time.
    os.environ.setdefault('OPENBLAS_NUM_THREADS', '1')
