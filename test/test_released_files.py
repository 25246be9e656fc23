"""Every file that a release has written must keep opening."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner

from vfoa_ros.cli.main import main


def vfoa(*words):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(result.stdout.splitlines()))


def decode_visit(release, *options, bag='visit'):
    return vfoa('decode', release / bag, '--scene', release / 'visit_scene.yaml', *options)


def stored_result(release):
    return list(csv.DictReader((release / 'visit_g2.csv').read_text().splitlines()))


def check_result(file, shared):
    rows = decode_visit(file.parent, '--params', file.with_name('tuned_g2.yaml'))
    assert rows == stored_result(file.parent)


def check_bag_file(file, shared):
    release = file.parents[1]
    rows = decode_visit(release, '--params', release / 'tuned_g2.yaml', bag=file)
    assert rows == stored_result(release)


def check_scene(file, shared):
    looked_at = {row['target'] for row in decode_visit(file.parent, '--preset', 'cone')}
    assert looked_at > {'robot', 'landscape'}


def check_tuned_default(file, shared):
    tuned, untuned = decode_visit(file.parent, '--params', file), decode_visit(file.parent)
    assert len(tuned) == len(untuned) == len(stored_result(file.parent))
    assert tuned != untuned


def check_weights(file, shared):
    """A face that is turned by 45 degrees is seen to be turned that way."""
    photo = min((shared / 'data/pointing04/images').glob('person021??+0+45.jpg'))
    (row,) = vfoa('headpose', photo, '--estimator', 'no-mesh', '--weights', file, '--fov', 20)
    assert (float(row['pan']) % 360 - 180) == pytest.approx(-45, abs=20)


CHECKS = {
    '0.1.0/no-mesh.npz': check_weights,
    '0.1.0/tuned_default.yaml': check_tuned_default,
    '0.1.0/tuned_g2.yaml': check_result,
    '0.1.0/visit/metadata.yaml': check_bag_file,
    '0.1.0/visit/recording.db3': check_bag_file,
    '0.1.0/visit_g2.csv': check_result,
    '0.1.0/visit_scene.yaml': check_scene,
}


def test_every_released_file_has_a_check(shared):
    folder = shared / 'data/released'
    files = filter(Path.is_file, folder.rglob('*'))
    assert {file.relative_to(folder).as_posix() for file in files} == set(CHECKS)


@pytest.mark.parametrize('name', CHECKS)
def test_a_released_file_still_works(name, shared, monkeypatch):
    monkeypatch.setenv('VFOA_MODELS', str(shared / 'models'))
    CHECKS[name](shared / 'data/released' / name, shared)
