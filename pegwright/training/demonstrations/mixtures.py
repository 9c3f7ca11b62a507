"""Fits Gaussian mixture regression, plain or weighted by a hidden Markov model.

Each Gaussian is a linear law from what is sensed, x, to velocity. The laws are blended by

    hᵢ ∝ expectedᵢ N(x; μᵢ, Σᵢ)

where a mixture expects its fixed priors, and an HMM what its transitions make of the last h.
"""

import logging

import numpy as np
from gmr import GMM
from gmr.mvn import regression_coefficients
from hmmlearn.hmm import GaussianHMM
from sklearn.mixture import GaussianMixture

from pegwright.cell.pose import Array, Ids
from pegwright.training.demonstrations.controller import Controller
from pegwright.training.demonstrations.demonstration import POSE, SCALES, VELOCITY, WRENCH

_COLUMNS = np.arange(len(SCALES))
_GAUSSIANS, _STAGES = 2, 5
# Added to each variance, in SCALES, so that no law hangs on what ten examples barely varied.
_LEAST_VARIANCE = 0.05

_STEPS = """
    readings, belief = Split <axis = 1> (input, parts)
    picked = Gather <axis = 1> (readings, observed)
    sensed = Div(picked, input_scales)
    for_each = Unsqueeze(sensed, second_axis)
    offsets = Sub(for_each, input_means)

    whitened = Einsum <equation = "bki,kij->bkj"> (offsets, whitening)
    half_squares = ReduceSumSquare <keepdims = 0> (whitened, last_axis)
    log_densities = Sub(log_peaks, half_squares)
    change = MatMul(belief, transitions_less_start)
    sum = Add(start, change)
    expected = Max(sum, least_chance)
    log_expected = Log(expected)
    log_weights = Add(log_expected, log_densities)
    weights = Softmax(log_weights)

    corrections = Einsum <equation = "bki,kji->bkj"> (offsets, slopes)
    laws = Add(output_means, corrections)
    blend = Einsum <equation = "bk,bkj->bj"> (weights, laws)
    velocity = Mul(blend, output_scales)
    output = Concat <axis = 1> (velocity, weights)
"""


def fit_mixture(aligned: Array, seed: int) -> Controller:
    """From the wrench alone."""
    observed = _COLUMNS[WRENCH]
    fitted = GaussianMixture(_GAUSSIANS, reg_covar=_LEAST_VARIANCE, n_init=5, random_state=seed)
    fitted.fit(np.vstack(list(_samples(aligned, observed))))
    mixture = GMM(_GAUSSIANS, fitted.weights_, fitted.means_, fitted.covariances_)
    return regression(mixture, np.tile(fitted.weights_, (_GAUSSIANS, 1)), observed)


def fit_hidden_markov(aligned: Array) -> Controller:
    """From position and wrench. The states start as equal spans of the aligned time."""
    observed = np.concatenate([_COLUMNS[POSE][:3], _COLUMNS[WRENCH]])
    samples = _samples(aligned, observed)
    count, periods, size = samples.shape
    floor = _LEAST_VARIANCE * np.eye(size)
    spans = [span.reshape(-1, size) for span in np.array_split(samples, _STAGES, axis=1)]
    # The stages are passed in order: a transition that starts at zero stays there.
    hmm = GaussianHMM(
        _STAGES,
        "full",
        transmat_prior=1.1,
        covars_prior=floor * count * periods / _STAGES,
        n_iter=30,
        init_params="",
    )
    hmm.startprob_ = np.eye(_STAGES)[0]
    hmm.transmat_ = 0.8 * np.eye(_STAGES) + 0.2 * np.eye(_STAGES, k=1)
    hmm.transmat_[-1, -1] = 1.0
    hmm.means_ = np.array([span.mean(0) for span in spans])
    hmm.covars_ = np.array([np.cov(span.T, bias=True) + floor for span in spans])
    # With priors the likelihood alone may fall a little, which hmmlearn would warn of.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    hmm.fit(samples.reshape(-1, size), [periods] * count)
    mixture = GMM(_STAGES, hmm.startprob_, hmm.means_, hmm.covars_)
    return regression(mixture, hmm.transmat_, observed)


def regression(mixture: GMM, transitions: Array, observed: Ids) -> Controller:
    """The mixture is over the `observed` columns and then velocity, in SCALES.

    Its priors are what the first period expects.
    """
    inputs, outputs = np.split(np.arange(len(observed) + 6), [len(observed)])
    precisions = np.linalg.inv(mixture.covariances[:, inputs][:, :, inputs])
    constants = {
        "parts": [12, mixture.n_components],
        "observed": observed,
        "input_scales": SCALES[observed],
        "second_axis": [1],
        "last_axis": [2],
        "input_means": mixture.means[:, inputs],
        "whitening": np.linalg.cholesky(precisions / 2),
        "log_peaks": np.linalg.slogdet(precisions).logabsdet / 2,
        # So that a belief of zeros expects the start, and one that sums to 1 its transitions.
        "transitions_less_start": transitions - mixture.priors,
        "start": mixture.priors,
        "least_chance": 1e-6,
        "slopes": [regression_coefficients(each, outputs, inputs) for each in mixture.covariances],
        "output_means": mixture.means[:, outputs],
        "output_scales": SCALES[VELOCITY],
    }
    return Controller(_STEPS, constants, memory=mixture.n_components)


def _samples(aligned: Array, observed: Ids) -> Array:
    samples: Array = (aligned / SCALES)[..., [*observed, *_COLUMNS[VELOCITY]]]
    return samples
