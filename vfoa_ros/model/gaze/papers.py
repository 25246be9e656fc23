"""The gaze models of Sheikhi and Odobez 2012 and of Stiefelhagen et al. 1998.

Equation numbers are the 2012 paper's. The equations take angles from the reference, which is 0.
"""

import numpy as np

from vfoa_ros.model.arrays import Bools, Floats
from vfoa_ros.model.chain import IMPOSSIBLE, Chain, Evidence
from vfoa_ros.model.gaze.history import PoseHistory
from vfoa_ros.model.geometry import wrap
from vfoa_ros.model.hmm import normalised
from vfoa_ros.model.settings import Settings
from vfoa_ros.model.sight import ROBOT, Rearrangement, Sight


def midline_pose(target: Floats, share: Floats, previous_pose: Floats, weight: float) -> Floats:
    """Return G1's expected head pose (eqs. 5 to 7, with alpha ``share`` and alpha_H ``weight``).

    A head that comes from further out than its usual pose for a target stops short of that pose.
    Eq. 6 as printed compares H^pr with mu, which rules out the eye-only shift of Figure 1b, so it
    is compared with mu^h1 here. Targets on the negative side are mirrored.
    """
    side, reach = np.sign(target), np.abs(target)
    usual = share * reach
    beyond = np.maximum(side * previous_pose - usual, 0.0)
    pose: Floats = side * np.minimum(reach, usual + weight * beyond)
    return pose


def fixed_reference(sight: Sight) -> Floats:
    """Return the baseline's reference: towards the robot, or else the middle of the targets."""
    robots = sight.visible & (sight.kind == ROBOT)
    chosen = np.where(robots.any(axis=-1, keepdims=True), robots, sight.visible)
    total = (np.exp(1j * np.radians(sight.direction)) * chosen).sum(axis=-1, keepdims=True)
    reference: Floats = np.degrees(np.angle(total))
    return reference


class PaperGaze:
    """Gaussians of fixed spread around an expected head pose (eq. 1), and even switching."""

    def __init__(self) -> None:
        """Start with nobody."""
        self._histories: list[PoseHistory] = []

    def configure(self, settings: Settings) -> None:
        """Use these settings from the next frame on."""
        self._settings = settings
        self._has_unfocused = settings.gaze_model != 'head'
        shares = (settings.pan_share, settings.tilt_share) if self._has_unfocused else (1.0, 1.0)
        self._share = np.reshape(shares, (2, 1, 1, 1))
        self._spread = np.reshape((settings.pan_spread, settings.tilt_spread), (2, 1, 1, 1))

    def rearrange(self, change: Rearrangement) -> None:
        """Follow people who came or went."""
        self._histories = [
            PoseHistory() if old < 0 else self._histories[old] for old in change.observers
        ]

    def follow(self, sight: Sight, chain: Chain) -> Floats:
        """Put these frames through the chain, and return the beliefs."""
        reference, previous_pose = self._reference_and_previous_pose(sight)
        expected, pull = self._expected_pose(
            wrap(sight.direction - reference), wrap(previous_pose - reference)
        )
        visible = sight.visible
        possible = visible.copy()
        possible[..., -1] = self._has_unfocused or ~visible.any(axis=-1)
        prior = normalised(np.where(possible, 1.0 if sight.context is None else sight.context, 0.0))
        error = wrap(sight.head - reference - expected)
        sharpness = sight.confidence * visible / (2 * self._spread**2)
        level = sight.confidence * self._level(possible)
        keep = self._keep(sight, prior, chain.greedy)
        evidence = Evidence(error, sharpness, level, pull, keep, prior, sight.head, reference)
        return chain.update(evidence)

    def _reference_and_previous_pose(self, sight: Sight) -> tuple[Floats, Floats]:
        """Return R and H^pr: for G1 and G2 the rolling mean R0, and eq. 4."""
        settings = self._settings
        if settings.gaze_model in ('baseline', 'head'):
            return fixed_reference(sight), sight.head
        gap = settings.previous_pose_gap
        windows = [(settings.reference_window, 0.0), (gap + settings.previous_pose_window, gap)]
        means = np.zeros((2, 2, *sight.elapsed.shape))
        for row, history in enumerate(self._histories):
            seen = np.flatnonzero(sight.elapsed[:, row, 0])
            if len(seen):
                times, heads = sight.time[seen, row, 0], sight.head[:, seen, row, 0]
                means[:, :, seen, row, 0] = history.means(times, heads, windows)
        return means[:, 0], means[:, 1]

    def _expected_pose(self, target: Floats, previous_pose: Floats) -> tuple[Floats, Floats]:
        """Return the head pose for each lasting focus, and its pull as a previous focus.

        Eq. 8 is eq. 3 with alpha = alpha_1 + alpha_2, plus alpha_2 (previous focus - focus).
        ``unfocused`` has no direction, so H^pr stands in for it.
        """
        settings = self._settings
        pull = np.zeros_like(target)
        if settings.gaze_model == 'g1':
            return midline_pose(target, self._share, previous_pose, settings.midline_weight), pull
        if settings.gaze_model == 'g2':
            pull[..., :-1], pull[..., -1:] = target[..., :-1], previous_pose
            pull *= settings.previous_focus_weight
        return self._share * target, pull

    def _level(self, possible: Bools) -> Floats:
        """Return the logarithm of each state's highest density."""
        level = np.full(possible.shape, -np.log(2 * np.pi * self._spread.prod()))
        level[..., -1] = -2 * np.log(self._settings.unfocused_span)
        return np.where(possible, level, IMPOSSIBLE)

    def _keep(self, sight: Sight, prior: Floats, greedy: bool) -> Floats:
        keep: Floats = np.exp(-self._settings.switch_rate * sight.elapsed) * np.ones_like(prior)
        if not greedy:
            return keep
        # A greedy decoder cannot add evidence up. At a high frame rate staying would be likelier
        # than any one frame's evidence, and it would never leave its state.
        odds = (self._settings.greedy_stay_odds - 1) / (prior > 0).sum(axis=-1, keepdims=True)
        return np.where(sight.elapsed > 0, np.minimum(keep, odds / (1 + odds)), keep)
