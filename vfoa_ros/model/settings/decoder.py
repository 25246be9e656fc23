"""Settings of the decoder and of the papers' emission models."""

from dataclasses import dataclass

from vfoa_ros.model.settings.declaration import setting
from vfoa_ros.model.settings.presets import PRESETS

SHEIKHI = ('baseline', 'g1', 'g2')
GAZE_MODELS = tuple(dict.fromkeys(str(p.get('gaze_model', 'adaptive')) for p in PRESETS.values()))


@dataclass(frozen=True)
class DecoderSettings:
    """Settings of the decoder and of the papers' emission models."""

    gaze_model: str = setting(
        'adaptive',
        'How a head pose follows from a focus. Choose it through the preset.',
        choices=GAZE_MODELS,
        advanced=True,
    )
    remember_people: float = setting(
        15.0,
        'How long somebody who is no longer seen stays a target and keeps their history.',
        unit='s',
        low=1.0,
        high=3600.0,
    )
    context_gain: float = setting(
        3.0,
        'How many times likelier a look is at a speaker or at what was just mentioned.',
        low=1.0,
        high=20.0,
    )
    context_fade: float = setting(
        6.0,
        'The time in which that gain fades after the speech or the mention.',
        unit='s',
        low=0.1,
        high=120.0,
    )
    cone_angle: float = setting(
        30.0,
        'Cone: the largest angle between the head and its target.',
        unit='degrees',
        low=1.0,
        high=180.0,
        fitted_for=('cone',),
        search=(5.0, 60.0),
        advanced=True,
    )
    pan_share: float = setting(
        0.7,
        "2012 paper: the head's share of a sideways gaze shift (alpha).",
        low=0.0,
        high=1.0,
        fitted_for=SHEIKHI,
        search=(0.3, 1.0),
        advanced=True,
    )
    tilt_share: float = setting(
        0.4,
        "2012 paper: the head's share of a vertical gaze shift (alpha).",
        low=0.0,
        high=1.0,
        fitted_for=SHEIKHI,
        search=(0.1, 1.0),
        advanced=True,
    )
    pan_spread: float = setting(
        10.0,
        'Both papers: standard deviation of the pan around its expected value.',
        unit='degrees',
        low=1.0,
        high=90.0,
        fitted_for=(*SHEIKHI, 'head'),
        search=(4.0, 30.0),
        advanced=True,
    )
    tilt_spread: float = setting(
        8.0,
        'Both papers: standard deviation of the tilt around its expected value.',
        unit='degrees',
        low=1.0,
        high=90.0,
        fitted_for=(*SHEIKHI, 'head'),
        search=(4.0, 30.0),
        advanced=True,
    )
    switch_rate: float = setting(
        1.0,
        'Both papers: how often the focus is drawn anew from all states.',
        unit='1/s',
        low=0.001,
        high=100.0,
        fitted_for=(*SHEIKHI, 'head'),
        search=(0.02, 20.0),
        advanced=True,
    )
    unfocused_span: float = setting(
        120.0,
        '2012 paper: side of the square of poses over which unfocused is flat.',
        unit='degrees',
        low=10.0,
        high=1000.0,
        fitted_for=SHEIKHI,
        search=(25.0, 400.0),
        advanced=True,
    )
    reference_window: float = setting(
        30.0,
        'G1 and G2: the length of the mean head pose that serves as reference (w).',
        unit='s',
        low=0.1,
        high=600.0,
        fitted_for=('g1', 'g2'),
        search=(2.0, 200.0),
        advanced=True,
    )
    previous_pose_window: float = setting(
        0.5,
        'G1 and G2: the length of the mean that gives the previous head pose (w^p).',
        unit='s',
        low=0.01,
        high=10.0,
        fitted_for=('g1',),
        search=(0.1, 3.0),
        advanced=True,
    )
    previous_pose_gap: float = setting(
        0.5,
        'G1 and G2: how long ago that mean ends (delta^p).',
        unit='s',
        low=0.0,
        high=10.0,
        fitted_for=('g1',),
        search=(0.1, 3.0),
        advanced=True,
    )
    midline_weight: float = setting(
        1.0,
        'G1: how far the previous head pose holds the head back from the midline (alpha_H).',
        low=0.0,
        high=1.0,
        fitted_for=('g1',),
        search=(0.0, 1.0),
        advanced=True,
    )
    previous_focus_weight: float = setting(
        0.1,
        'G2: how far the previous focus pulls the head during a shift (alpha_2).',
        low=0.0,
        high=0.6,
        fitted_for=('g2',),
        search=(0.0, 0.6),
        advanced=True,
    )
    greedy: bool = setting(
        False,
        "Decide each step from the previous step's answer alone, as the paper's G2 does.",
        advanced=True,
    )
    greedy_stay_odds: float = setting(
        3.0,
        'Greedy: staying is at most this many times likelier than any one switch.',
        low=1.0,
        high=1000.0,
        fitted_for=('g2',),
        search=(1.0, 20.0),
        advanced=True,
    )
    reestimate: bool = setting(
        True,
        '1998 paper, offline: fit means, spreads and transitions to each person.',
        advanced=True,
    )
