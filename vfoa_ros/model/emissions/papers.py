"""The models of Sheikhi and Odobez 2012 and of Stiefelhagen et al. 1998.

Equation numbers are the 2012 paper's. The equations take angles from the reference, which is 0.
"""

from collections.abc import Iterator

import numpy as np

from vfoa_ros.model.data.arrays import Bools, Floats
from vfoa_ros.model.emissions import gaussian
from vfoa_ros.model.emissions.base import IMPOSSIBLE, EmissionModel, ExpectedPoses, HmmTerms
from vfoa_ros.model.emissions.history import PoseHistory
from vfoa_ros.model.geometry.angles import wrap
from vfoa_ros.model.geometry.reindexing import Reindexing
from vfoa_ros.model.geometry.scene_geometry import ROBOT, SceneGeometry
from vfoa_ros.model.inference.hmm import normalised, sticky_transitions


class Baseline(EmissionModel):
    """The head turns a fixed share of the way from a fixed reference to its target (eq. 3).

    Poses are Gaussian with a fixed spread (eq. 1), and every switch is as likely as any other.
    """

    def terms(self, geometry: SceneGeometry) -> Iterator[HmmTerms]:
        pose, confidence = geometry.field('pose'), geometry.heads['confidence']
        self._reference, previous_pose = self._reference_and_previous_pose(geometry, pose)
        target = wrap(geometry.direction - self._reference)
        previous_pose = wrap(previous_pose - self._reference)
        self._mean = self._expected_pose(target, previous_pose)
        visible = geometry.visible
        possible = self._possible(visible)
        spread = _per_axis(self.settings.pan_spread, self.settings.tilt_spread)
        log_normaliser = np.full(possible.shape, -np.log(2 * np.pi * spread.prod()))
        log_normaliser[..., -1] = -2 * np.log(self.settings.unfocused_span)
        log_likelihoods = gaussian.log_likelihoods(
            wrap(pose - self._reference - self._mean),
            confidence * visible / spread**2,
            confidence * np.where(possible, log_normaliser, IMPOSSIBLE),
            self._pull(target, previous_pose),
        )
        yield HmmTerms(log_likelihoods, self._transitions(geometry, possible))

    def expected_poses(self) -> ExpectedPoses:
        return ExpectedPoses(self._reference, self._reference + self._mean)

    @property
    def _share(self) -> Floats:
        return _per_axis(self.settings.pan_share, self.settings.tilt_share)

    def _reference_and_previous_pose(
        self, geometry: SceneGeometry, pose: Floats
    ) -> tuple[Floats, Floats]:
        """Return R, which points to the robot or else to the middle of the targets, and H^pr."""
        robots = geometry.visible & (geometry.kind == ROBOT)
        chosen = np.where(robots.any(axis=-1, keepdims=True), robots, geometry.visible)
        total = (np.exp(1j * np.radians(geometry.direction)) * chosen).sum(axis=-1, keepdims=True)
        return np.degrees(np.angle(total)), pose

    def _expected_pose(self, target: Floats, previous_pose: Floats) -> Floats:
        """Return the head pose for each focus, while that focus stays."""
        return self._share * target

    def _pull(self, target: Floats, previous_pose: Floats) -> Floats | None:
        """Return how far each state draws the head as the previous focus, if any does."""
        return None

    def _possible(self, visible: Bools) -> Bools:
        possible = visible.copy()
        possible[..., -1] = True
        return possible

    def _transitions(self, geometry: SceneGeometry, possible: Bools) -> Floats:
        gains = 1.0 if geometry.context is None else geometry.context
        prior = normalised(np.where(possible, gains, 0.0))
        keep = np.exp(-self.settings.switch_rate * geometry.elapsed)
        if self.settings.greedy:
            # A greedy decoder cannot add evidence up. At a high rate staying would be likelier
            # than any one pose's evidence, and it would never leave its state.
            odds = (self.settings.greedy_stay_odds - 1) / possible.sum(axis=-1, keepdims=True)
            keep = np.where(geometry.elapsed > 0, np.minimum(keep, odds / (1 + odds)), keep)
        return sticky_transitions(keep, prior)


class HeadDirection(Baseline):
    """The 1998 model: the head points at its target, and is unfocused only if there is none."""

    reestimates_offline = True

    def _expected_pose(self, target: Floats, previous_pose: Floats) -> Floats:
        return target

    def _possible(self, visible: Bools) -> Bools:
        possible = visible.copy()
        possible[..., -1] = ~visible.any(axis=-1)
        return possible


class _MovingReference(Baseline):
    """The reference is R0, the mean of the head's recent poses."""

    def __init__(self) -> None:
        self._histories: list[PoseHistory] = []

    def reindex(self, change: Reindexing) -> None:
        self._histories = [
            PoseHistory() if old < 0 else self._histories[old] for old in change.observers
        ]

    def _reference_and_previous_pose(
        self, geometry: SceneGeometry, pose: Floats
    ) -> tuple[Floats, Floats]:
        """Return R0, and H^pr of eq. 4."""
        settings = self.settings
        gap = settings.previous_pose_gap
        windows = [(settings.reference_window, 0.0), (gap + settings.previous_pose_window, gap)]
        means = np.zeros((2, 2, *geometry.elapsed.shape))
        for row, history in enumerate(self._histories):
            seen = np.flatnonzero(geometry.elapsed[:, row, 0])
            if len(seen):
                times, poses = geometry.time[seen, row, 0], pose[:, seen, row, 0]
                means[:, :, seen, row, 0] = history.means(times, poses, windows)
        return means[:, 0], means[:, 1]


class G1(_MovingReference):
    """The midline effect: the previous head pose holds the head back."""

    def _expected_pose(self, target: Floats, previous_pose: Floats) -> Floats:
        return midline_pose(target, self._share, previous_pose, self.settings.midline_weight)


class G2(_MovingReference):
    """The previous focus draws the head during a shift (eq. 8).

    Eq. 8 is eq. 3 with alpha = alpha_1 + alpha_2, plus alpha_2 (previous focus - focus).
    """

    def _pull(self, target: Floats, previous_pose: Floats) -> Floats:
        """``unfocused`` has no direction, so H^pr stands in for it."""
        directions = np.concatenate([target[..., :-1], previous_pose], axis=-1)
        return self.settings.previous_focus_weight * directions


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


def _per_axis(pan: float, tilt: float) -> Floats:
    return np.reshape((pan, tilt), (2, 1, 1, 1))
