import runpy
from pathlib import Path

import pytest

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.settings import Settings, declarations, preset


@pytest.mark.parametrize('declared', declarations().values(), ids=declarations())
def test_defaults_and_search_ranges_are_allowed_values(declared):
    assert declared.checked(declared.default) == declared.default
    assert bool(declared.fitted_for) == bool(declared.search)
    for end in declared.search or ():
        assert declared.checked(end) == end


@pytest.mark.parametrize(
    ('values', 'message'),
    [
        ({'pan_spred': 5}, 'did you mean pan_spread'),
        ({'pan_spread': 0}, 'between 1 and 90 degrees, not 0'),
        ({'pan_spread': float('nan')}, 'between 1 and 90'),
        ({'pan_spread': '10'}, 'must be a number'),
        ({'pan_spread': True}, 'must be a number'),
        ({'greedy': 1}, 'must be true or false'),
        ({'gaze_model': 'g3'}, 'must be one of'),
    ],
)
def test_a_wrong_value_is_refused_with_the_reason(values, message):
    with pytest.raises(VfoaError, match=message):
        Settings().changed(**values)


def test_a_second_setting_follows_the_first_unless_it_is_given():
    assert Settings().changed(neck_range=40).unfocused_pan_spread == 40
    apart = Settings().changed(neck_range=40, unfocused_pan_spread=Settings().unfocused_pan_spread)
    assert apart.unfocused_pan_spread == Settings().unfocused_pan_spread
    assert Settings().changed(**apart.differences_from(Settings())) == apart


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(VfoaError, match='sheikhi2012-g2'):
        preset('g2')


def test_the_settings_page_is_up_to_date():
    script = runpy.run_path(str(Path(__file__).parents[2] / 'docs' / 'settings_page.py'))
    assert script['PAGE'].read_text(encoding='utf-8') == script['page']()
