"""Emission models: each says how a head pose follows from a focus."""

from vfoa_ros.model.emissions import papers, rules
from vfoa_ros.model.emissions.adaptive import AdaptiveG2
from vfoa_ros.model.emissions.base import EmissionModel

EMISSION_MODELS: dict[str, type[EmissionModel]] = {
    'adaptive': AdaptiveG2,
    'baseline': papers.Baseline,
    'g1': papers.G1,
    'g2': papers.G2,
    'head': papers.HeadDirection,
    'sectors': rules.Sectors,
    'cone': rules.Cone,
    'ray': rules.Ray,
}
"""By the value of the setting ``gaze_model``."""
