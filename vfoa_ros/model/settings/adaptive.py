"""The fitted numbers of the default gaze model. ``bench/fit_default.py`` fits them."""

from dataclasses import dataclass

from vfoa_ros.model.settings.declaration import setting

Range = tuple[float, float]


def fitted(default: float, unit: str, allowed: Range, search: Range, help_text: str) -> float:
    """Declare one of them, with the values that it may take and those that the tuner tries."""
    low, high = allowed
    facts = {'unit': unit, 'low': low, 'high': high, 'search': search, 'advanced': True}
    return setting(default, help_text, fitted_for=('adaptive',), **facts)


@dataclass(frozen=True)
class AdaptiveSettings:
    """Grouped as the modules of ``gaze.adaptive`` are."""

    # fmt: off
    # Motion
    head_lag: float = fitted(
        0.132, 's', (0.02, 2.0), (0.06, 0.4),
        "The time over which a head's pose is smoothed, and counts as one observation.",
    )
    eye_lead: float = fitted(
        2.23, '', (0.0, 10.0), (0.0, 5.0),
        "How many times its lag a moving head's pose is carried on.",
    )
    jitter_gate: float = fitted(
        1.91, '', (0.001, 1000.0), (0.3, 12.0),
        'A squared lag of this many jitter variances is half taken for motion.',
    )
    motion_blur: float = fitted(
        10.3, 'degrees', (0.5, 1000.0), (4.0, 40.0),
        'The lag at which a pose says half as much.',
    )

    # Reference
    short_memory: float = fitted(
        12.7, 's', (1.0, 3600.0), (4.0, 80.0),
        'The time in which the reference and the looks at each target are forgotten.',
    )
    neck_range: float = fitted(
        28.1, 'degrees', (5.0, 180.0), (15.0, 55.0),
        "How far the head turns before the body follows; also unfocused's spread in pan.",
    )
    scene_pull: float = fitted(
        0.356, '', (0.0, 1.0), (0.0, 0.8),
        'How far the reference moves from the body towards the likely targets.',
    )
    miss_pull: float = fitted(
        0.278, '1/s', (0.0, 1.0), (0.0, 0.8),
        'How fast a miss of the expected pan moves the reference.',
    )

    # Habits
    head_share: float = fitted(
        0.662, '', (0.3, 1.1), (0.4, 1.0),
        "The head's usual share of a small sideways gaze shift (alpha).",
    )
    far_head_share: float = fitted(
        0.107, '', (0.0, 0.5), (0.0, 0.35),
        'What that share gains for a target 90 degrees aside.',
    )
    head_share_doubt: float = fitted(
        0.174, '', (0.0, 1.0), (0.03, 0.4),
        'How much that share differs between people. 0 learns none.',
    )
    head_tilt_share: float = fitted(
        0.502, '', (0.0, 1.2), (0.3, 0.9),
        "The head's share of a vertical gaze shift.",
    )
    low_eye_share: float = fitted(
        0.13, '', (-0.5, 0.6), (-0.1, 0.45),
        'What the eyes take over of that below -15 degrees.',
    )
    bias_doubt: float = fitted(
        2.69, 'degrees', (0.0, 45.0), (0.8, 9.0),
        'How much the bias in pan differs between people and trackers. 0 learns none.',
    )
    look_length: float = fitted(
        2.27, 's', (0.1, 60.0), (0.7, 10.0),
        'The time for which errors repeat themselves, and so teach as one.',
    )
    head_spread: float = fitted(
        4.7, 'degrees', (0.5, 45.0), (2.0, 9.0),
        'The spread in pan of a head that looks at a point.',
    )
    tilt_tightness: float = fitted(
        0.739, '', (0.1, 5.0), (0.35, 1.4),
        "That spread and the bias's doubt in tilt, relative to pan.",
    )
    size_spread: float = fitted(
        0.335, '', (0.0, 2.0), (0.05, 0.7),
        "The spread that each degree of a target's half size adds.",
    )
    unfocused_tilt_spread: float = fitted(
        9.89, 'degrees', (1.0, 90.0), (6.0, 22.0),
        'The spread in tilt of a head that looks at no target.',
    )

    # Interest
    size_appeal: float = fitted(
        0.214, '', (0.0, 3.0), (0.0, 1.0),
        "The power of a target's angular area in its prior.",
    )
    near_distance: float = fitted(
        1.82, 'm', (0.01, 1000.0), (0.2, 8.0),
        "Beyond this distance a target's prior halves as the distance doubles.",
    )
    robot_appeal: float = fitted(
        2.03, '', (0.05, 50.0), (0.7, 7.0),
        'How many times likelier a look at a robot is than at a like object.',
    )
    unfocused_share: float = fitted(
        0.0899, '', (0.001, 0.95), (0.02, 0.5),
        'The share of time that a newcomer is expected to look at no target.',
    )
    prior_seconds: float = fitted(
        32.8, 's', (0.5, 1000000.0), (8.0, 300.0),
        "How many seconds of looking the scene's prior is worth.",
    )
    walking_memory: float = fitted(
        0.88, 'm', (0.01, 1000000.0), (0.2, 6.0),
        'The walk in which past looks are forgotten.',
    )
    unfocused_memory: float = fitted(
        19.2, 's', (1.0, 3600.0), (5.0, 150.0),
        "The time in which a person's share of unfocused is forgotten.",
    )

    # Switching
    leaving_rate: float = fitted(
        5.07, '1/s', (0.01, 100.0), (0.5, 15.0),
        'How often a look at a target is drawn anew from the prior.',
    )
    return_rate: float = fitted(
        2.51, '1/s', (0.01, 100.0), (0.3, 12.0),
        'How often unfocused is drawn anew from the prior.',
    )
    shift_pull: float = fitted(
        0.02, '', (0.0, 0.6), (0.0, 0.1),
        'How far the previous focus pulls the head during a shift (alpha_2 of eq. 8).',
    )
    certainty: float = fitted(
        0.5, '', (0.05, 1.0), (0.2, 1.0),
        'The power that turns beliefs into probabilities that mean what they say.',
    )
    # fmt: on
