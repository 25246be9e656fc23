"""Smoothing and coloured noise on the simulation's even clock."""

import numpy as np

from vfoa_ros.model.data.arrays import Floats

RATE = 30  # Ticks a second. Trackers sample between the ticks.


def lagged(signal: Floats, lag: float) -> Floats:
    """Follow `signal` as a critically damped mass does, on average `lag` seconds behind."""
    age = np.arange(int(5 * lag * RATE) + 2) / RATE
    response = age * np.exp(-2 * age / lag)
    padded = np.concatenate([np.full(len(response) - 1, signal[0]), signal])
    return np.convolve(padded, response / response.sum(), mode='valid')


def wandering(rng: np.random.Generator, times: Floats, size: float, period: float) -> Floats:
    """Noise of standard deviation `size` that takes about `period` seconds to change."""
    knots = np.arange(times[0] - period * rng.random(), times[-1] + period, period)
    # Straight lines between independent values keep two thirds of their variance.
    return np.interp(times, knots, rng.normal(0.0, size * 1.5**0.5, len(knots)))
