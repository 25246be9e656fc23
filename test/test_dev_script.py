"""What ./dev does before it installs anything."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

DEV = Path(__file__).resolve().parents[1] / 'dev'


@pytest.mark.parametrize('arguments', [[], ['run'], ['tset']])
def test_a_wrong_call_shows_the_usage(arguments):
    result = subprocess.run([DEV, *arguments], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, '')
    assert result.stderr.startswith('Usage: ./dev demo')


def test_a_missing_prerequisite_is_named(tmp_path):
    dev = shutil.copy(DEV, tmp_path)
    without_compiler = {**os.environ, 'CXX': 'no-such-compiler'}
    result = subprocess.run([dev, 'demo'], capture_output=True, text=True, env=without_compiler)
    assert (result.returncode, result.stdout) == (1, '')
    assert result.stderr.startswith('dev: no-such-compiler is missing')
    assert len(result.stderr.splitlines()) == 1
