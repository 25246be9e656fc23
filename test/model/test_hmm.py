"""Inference against the enumeration of every path, and against hmmlearn."""

from itertools import product

import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from rooms import alone, answers, towards

from vfoa_ros.model.decoding import decode
from vfoa_ros.model.emissions import gaussian
from vfoa_ros.model.inference import hmm
from vfoa_ros.model.settings import preset


def random_chain(seed, steps=5, states=3):
    rng = np.random.default_rng(seed)
    return rng.dirichlet(np.ones(states)), rng.random((steps, states, states)) ** 4


def every_path(initial, potentials):
    """Each path, with the state before the first step in front, and its weight."""
    paths = np.array(list(product(range(len(initial)), repeat=len(potentials) + 1)))
    moves = potentials[np.arange(len(potentials)), paths[:, :-1], paths[:, 1:]]
    return paths, initial[paths[:, 0]] * moves.prod(axis=1)


def marginal(initial, potentials, step):
    paths, weights = every_path(initial, potentials)
    return np.bincount(paths[:, step + 1], weights) / weights.sum()


@pytest.mark.parametrize('seed', range(4))
def test_filter_smoother_and_viterbi_match_enumeration(seed):
    initial, potentials = random_chain(seed)
    filtered = hmm.forward_filter(initial[None], potentials[:, None])
    smoothed = hmm.normalised(
        filtered * hmm.backward_messages(np.ones((1, 3)), potentials[:, None])[1:]
    )
    for t in range(len(potentials)):
        assert filtered[t, 0] == pytest.approx(marginal(initial, potentials[: t + 1], t))
        assert smoothed[t, 0] == pytest.approx(marginal(initial, potentials, t))
    paths, weights = every_path(initial, potentials)
    path = hmm.best_path(*hmm.viterbi(np.log(initial), np.log(potentials)))
    assert path.tolist() == paths[weights.argmax(), 1:].tolist()


def test_greedy_follows_its_own_last_answer_only():
    potentials = np.array([[[0.4, 0.6], [0.5, 0.5]], [[1.0, 0.0], [0.3, 0.7]]])[:, None]
    initial = np.array([[0.9, 0.1]])
    assert hmm.greedy_filter(initial, potentials)[:, 0] == pytest.approx(
        np.array([[0.4, 0.6], [0.3, 0.7]])
    )
    assert hmm.forward_filter(initial, potentials)[1, 0].argmax() == 0


def test_a_long_run_of_unlikely_frames_does_not_underflow():
    potentials = np.full((500, 1, 2, 2), np.exp(hmm.LOG_FLOOR))
    assert hmm.forward_filter(np.array([[1.0, 0.0]]), potentials)[-1, 0] == pytest.approx(
        [0.5, 0.5]
    )


def test_potentials_are_transition_times_pairwise_likelihood():
    rng = np.random.default_rng(0)
    error, pull = rng.normal(0, 10, (2, 2, 1, 1, 4))
    precision, log_normaliser = rng.uniform(0.001, 0.01, (2, 1, 1, 4)), rng.normal(0, 1, (1, 1, 4))
    keep, prior = rng.random((1, 1, 1)), rng.dirichlet(np.ones(4), (1, 1))
    log_likelihoods = gaussian.log_likelihoods(error, precision, log_normaliser, pull)
    potentials = hmm.potentials_of(log_likelihoods, hmm.sticky_transitions(keep, prior))[0, 0]
    wanted = np.zeros((4, 4))
    for m, n in product(range(4), repeat=2):
        miss = error[:, 0, 0, n] + pull[:, 0, 0, n] - pull[:, 0, 0, m]
        transition = keep.item() * (m == n) + (1 - keep.item()) * prior[0, 0, n]
        wanted[m, n] = transition * np.exp(
            log_normaliser[0, 0, n] - precision[:, 0, 0, n] @ miss**2 / 2
        )
    assert potentials / potentials.sum() == pytest.approx(wanted / wanted.sum())


def test_the_1998_model_with_fixed_means_matches_hmmlearn():
    means = {'left': (-45, 0), 'centre': (0, 0), 'right': (45, 0), 'table': (0, -45)}
    theirs = GaussianHMM(4, covariance_type='diag')
    theirs.startprob_, theirs.means_ = np.full(4, 0.25), np.array(list(means.values()), float)
    theirs.transmat_ = np.where(np.eye(4), 0.6, 0.4 / 3)
    theirs.covars_ = np.tile([20.0**2, 15.0**2], (4, 1))
    poses, _ = theirs.sample(300, random_state=1)
    recording = alone(poses[:, 0], towards(**means), poses[:, 1], rate=5.5)
    settings = preset('stiefelhagen1998').changed(pan_spread=20, tilt_spread=15, reestimate=False)

    path = theirs.predict(poses)
    assert answers(recording, settings, offline=True) == [list(means)[state] for state in path]
    assert decode(recording, settings, offline=True).probability == pytest.approx(
        theirs.predict_proba(poses)[np.arange(300), path], abs=1e-6
    )
    online = [theirs.predict_proba(poses[: t + 1])[-1].max() for t in range(60)]
    assert decode(recording, settings).probability[:60] == pytest.approx(online, abs=1e-6)
