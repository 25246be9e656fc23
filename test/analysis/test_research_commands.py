import json
import re
from html.parser import HTMLParser

import cv2
import pytest
import yaml
from click.testing import CliRunner

from vfoa_ros.analysis.report.timeline import HEIGHT
from vfoa_ros.analysis.simulation import SCENARIOS
from vfoa_ros.cli.main import main
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.settings import PRESETS, Settings
from vfoa_ros.sources.config.params_file import read_params
from vfoa_ros.sources.config.scene_file import read_scene
from vfoa_ros.sources.loading import load_recording

ODD_NAMES = {'landscape': '<script>"x"&', 'portrait': '絵画 لوحة', 'still_life': '[bold]=1+1[/]'}


def vfoa(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def succeeds(*words):
    result = vfoa(*words)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def visit(tmp_path, monkeypatch):
    """The arguments that name a short simulated visit in the current folder."""
    monkeypatch.chdir(tmp_path)
    succeeds('simulate', '-o', 'visit.csv', '--duration', 30)
    return 'visit.csv', '--scene', 'visit_scene.yaml'


def edit(path, old, new):
    path.write_text(path.read_text(encoding='utf-8').replace(old, new), encoding='utf-8')


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(path.read_text(encoding='utf-8'))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)


def test_a_simulated_bag_scores_as_the_same_csv_file(visit):
    succeeds('simulate', '-o', 'bag', '--duration', 30)
    from_csv = json.loads(succeeds('evaluate', *visit, '--json'))['default']
    from_bag = json.loads(succeeds('evaluate', 'bag', '--scene', 'bag_scene.yaml', '--json'))
    assert from_bag['default']['confusion'] == from_csv['confusion']


def test_a_simulated_gaze_is_the_same_in_a_csv_file_and_in_a_bag(visit, tmp_path):
    for name in ('eyes.csv', 'bag'):
        succeeds('simulate', '-o', name, '--duration', 30, '--gaze')
    scene = read_scene(tmp_path / 'visit_scene.yaml')
    without, table, bag = (
        load_recording(tmp_path / name, scene, Settings(), warn=pytest.fail).heads
        for name in ('visit.csv', 'eyes.csv', 'bag')
    )
    assert not without['gaze_confidence'].any()
    assert table['gaze_confidence'].any()
    assert wrap(bag['gaze'] - table['gaze']) == pytest.approx(0, abs=0.01)
    assert bag['gaze_confidence'] == pytest.approx(table['gaze_confidence'], abs=0.001)


def test_the_help_describes_every_scenario():
    lines = succeeds('simulate', '--help').splitlines()
    assert set(SCENARIOS) <= {line.split()[0] for line in lines if line.strip()}


def test_evaluate_counts_what_decode_writes(visit, tmp_path):
    answers = [row.split(',')[2] for row in succeeds('decode', *visit).splitlines()[1:]]
    labels = [row.split(',')[7] for row in (tmp_path / visit[0]).read_text().splitlines()[1:]]
    right = sum(answer == label for answer, label in zip(answers, labels, strict=True))
    scores = json.loads(succeeds('evaluate', *visit, '--json'))['default']
    assert scores['frr'] == pytest.approx(100 * right / len(labels), abs=1e-3)
    assert sum(person['frames'] for person in scores['people'].values()) == len(labels)


def test_a_file_of_settings_is_scored_beside_the_presets(visit, tmp_path):
    (tmp_path / 'narrow.yaml').write_text('preset: cone\ncone_angle: 3\n')
    presets = '--preset', 'default', '--preset', 'cone'
    scores = json.loads(succeeds('evaluate', *visit, *presets, '--params', 'narrow.yaml', '--json'))
    assert list(scores) == ['default', 'cone', 'narrow.yaml']
    assert scores['narrow.yaml']['frr'] < scores['cone']['frr']


@pytest.mark.parametrize('mode', [[], ['--offline']])
def test_the_report_is_self_contained_and_names_stay_text(visit, tmp_path, mode):
    for old, new in ODD_NAMES.items():
        edit(tmp_path / 'visit.csv', old, '"' + new.replace('"', '""') + '"')
        edit(tmp_path / 'visit_scene.yaml', old, f"'{new}'")
    presets = [word for name in PRESETS for word in ('--preset', name)]
    printed = succeeds('evaluate', *visit, *presets, *mode, '--report', 'report.html')
    page = Page(tmp_path / 'report.html')
    for name in ODD_NAMES.values():
        assert name in printed and name in page.texts
    assert 'script' not in page.tags
    assert not {'src', 'href'} & {key for key, _ in page.attributes}
    assert page.attributes.count(('role', 'img')) == 2 * len(PRESETS)
    paths = [value for key, value in page.attributes if key == 'd']
    assert all(re.fullmatch(r'([Mm][-\d MmlhHV]+)?', path) for path in paths)


def test_the_timeline_has_a_dot_for_each_gaze_that_was_read(visit, tmp_path):
    succeeds('evaluate', *visit, '--report', 'heads.html')
    assert ('class', 'gaze') not in Page(tmp_path / 'heads.html').attributes
    rows = [
        f'{time},2,0,1,170,0,robot,{gaze}' for time, gaze in enumerate(['130,0', ',', '-170,0'])
    ]
    (tmp_path / 'visit.csv').write_text(
        '\n'.join(['time,x,y,z,pan,tilt,label,gaze_pan,gaze_tilt', *rows])
    )
    succeeds('evaluate', *visit, '--report', 'eyes.html')
    attributes = Page(tmp_path / 'eyes.html').attributes
    _, path = attributes[attributes.index(('class', 'gaze')) + 1]
    first, rise = map(int, re.findall(r' (-?\d+)h', path))
    assert 0 < first + rise < first < HEIGHT  # Both are in the picture, the greater pan higher.


def test_one_pose_can_be_scored_and_drawn(visit, tmp_path):
    lines = (tmp_path / 'visit.csv').read_text().splitlines()
    (tmp_path / 'visit.csv').write_text(f'{lines[0]}\n{lines[1].rpartition(",")[0]},robot\n')
    scores = json.loads(succeeds('evaluate', *visit, '--json', '--report', 'report.html'))
    assert (scores['default']['frames'], scores['default']['delay']) == (1, None)
    succeeds('render', *visit, '-o', 'one.mp4')
    assert cv2.VideoCapture('one.mp4').get(cv2.CAP_PROP_FRAME_COUNT) == 1


def test_tuned_settings_load_and_score_better(visit, tmp_path):
    (tmp_path / 'narrow.yaml').write_text('preset: cone\ncone_angle: 6\n')
    options = '--params', 'narrow.yaml', '-o', 'tuned.yaml', '--trials', 40, '--json'
    scores = json.loads(succeeds('tune', *visit, *options))
    assert scores['cross_validated']['frr'] > scores['untuned']['frr'] + 10
    whole = json.loads(succeeds('evaluate', *visit, '--params', 'narrow.yaml', '--json'))
    assert scores['untuned'].items() < whole['narrow.yaml'].items()
    assert sorted(fold['people'] for fold in scores['folds']) == [['visitor_1'], ['visitor_2']]
    assert read_params(tmp_path / 'tuned.yaml').settings.cone_angle > 10
    assert 'ros__parameters' in yaml.safe_load((tmp_path / 'tuned.yaml').read_text())['/**']


@pytest.mark.parametrize('name', ['clip.mp4', 'clip.AVI'])
def test_a_video_lasts_as_long_as_was_asked(visit, name):
    succeeds('render', *visit, '-o', name, '--start', 5, '--duration', 2, '--size', 320, 240)
    video = cv2.VideoCapture(name)
    assert (video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FPS)) == (20, 10)
    assert video.read()[1].shape == (240, 320, 3)


@pytest.mark.parametrize(
    ('command', 'change', 'cause'),
    [
        ('evaluate VISIT --report out.html', (',robot\n', ',robto\n'), "did you mean 'robot'"),
        ('evaluate VISIT', (',label', ',note'), 'visit.csv: there are no labels'),
        ('evaluate VISIT --report visit.csv', None, 'is an input'),
        ('tune VISIT -o visit_scene.yaml', None, 'is an input'),
        ('tune VISIT -o out.yaml --preset stiefelhagen1998-direct', None, 'no setting to fit'),
        ('render VISIT -o out.gif', None, '.mp4'),
        ('render VISIT -o out.png --start 99', None, 'ends after'),
        ('simulate meting -o out.csv', None, "did you mean 'meeting'"),
        ('simulate -o out.csv --duration nan', None, 'must be a number'),
        ('simulate -o out.csv --dialog', None, 'write a bag'),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(visit, tmp_path, command, change, cause):
    if change:
        edit(tmp_path / 'visit.csv', *change)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = vfoa(*command.replace('VISIT', ' '.join(visit)).split())
    assert result.exit_code != 0
    assert cause in result.output and len(result.output.splitlines()) == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
