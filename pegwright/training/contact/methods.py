"""The statistical recognisers. Each is fitted to examples and gives an ONNX graph."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import onnx
from hmmlearn.hmm import GaussianHMM
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Ids
from pegwright.errors import InputError
from pegwright.models import Tensor
from pegwright.perception.contact.features import CORE, features
from pegwright.perception.contact.states import STATES
from pegwright.training.contact import graphs
from pegwright.training.contact.gathering import Readings
from pegwright.training.contact.graphs import Gaussians
from pegwright.training.contact.labels import label
from pegwright.training.contact.networks import fit_networks

CLUSTERS = 6  # Gaussians or rules for each state
_LEAST_VARIANCE = 0.01
_NETWORKS = 3  # in the ensemble
_MOST_FOR_SVM = 7000  # readings. Its time grows with their square, and its size with their number.


@dataclass(frozen=True)
class Examples:
    """Whole episodes, one after another."""

    features: Tensor
    labels: Ids
    facts: Array  # that the labels were made from
    lengths: list[int]

    @classmethod
    def of(cls, episodes: Sequence[Readings], part: Part) -> Self:
        """Raises `InputError` if a state is too rare to be learned."""
        facts = np.concatenate([episode.facts for episode in episodes])
        labels = label(facts)
        counts = np.bincount(labels, minlength=len(STATES))
        if counts.min() < CLUSTERS:
            raise InputError(
                f"Only {counts.min()} readings are of the state '{STATES[counts.argmin()]}', and "
                f"{CLUSTERS} are the fewest. Give more --probes, and a scene whose pins fit."
            )
        shown = features(np.concatenate([episode.senses for episode in episodes]), part)
        return cls(shown, labels, facts, [len(episode.facts) for episode in episodes])

    @property
    def core(self) -> Array:
        return self.features[:, :CORE].astype(float)


def _mixtures(examples: Examples, seed: int) -> tuple[Gaussians, Ids]:
    """A mixture for each state, and the Gaussian that each reading belongs to."""
    core, owners, fitted = examples.core, np.zeros_like(examples.labels), []
    for state in range(len(STATES)):
        rows = examples.labels == state
        mixture = GaussianMixture(CLUSTERS, reg_covar=_LEAST_VARIANCE, tol=0.01, random_state=seed)
        owners[rows] = state * CLUSTERS + mixture.fit_predict(core[rows])
        fitted.append(mixture)
    means = np.concatenate([mixture.means_ for mixture in fitted])
    covariances = np.concatenate([mixture.covariances_ for mixture in fitted])
    return Gaussians(means, covariances, np.eye(len(STATES)).repeat(CLUSTERS, axis=0)), owners


def gmm(examples: Examples, seed: int) -> onnx.ModelProto:
    """Bayes' rule over the states' mixtures."""
    gaussians, owners = _mixtures(examples, seed)
    counts = np.bincount(owners, minlength=len(gaussians.means)) + 1
    return graphs.of_mixture(gaussians, np.log(counts))


def fit_hmm(examples: Examples, seed: int) -> tuple[GaussianHMM, Gaussians]:
    """The mixtures' Gaussians are the hidden states. Baum–Welch refines the counted transitions,
    and leaves the Gaussians alone, or they would drift away from their labels.
    """
    gaussians, owners = _mixtures(examples, seed)
    size, unseen = len(gaussians.means), 0.02  # so that no transition is impossible
    start, counts = np.full(size, unseen), np.full((size, size), unseen)
    for episode in np.split(owners, np.cumsum(examples.lengths)[:-1]):
        start[episode[0]] += 1
        np.add.at(counts, (episode[:-1], episode[1:]), 1)
    chain = GaussianHMM(
        size, "full", transmat_prior=1 + unseen, n_iter=2, params="t", init_params=""
    )
    chain.startprob_, chain.transmat_ = start / start.sum(), counts / counts.sum(1, keepdims=True)
    chain.means_, chain.covars_ = gaussians.means, gaussians.covariances
    return chain.fit(examples.core, examples.lengths), gaussians


def hmm(examples: Examples, seed: int) -> onnx.ModelProto:
    chain, gaussians = fit_hmm(examples, seed)
    return graphs.of_filter(gaussians, chain.startprob_, chain.transmat_)


def fuzzy(examples: Examples, seed: int) -> onnx.ModelProto:
    """Zero-order Takagi–Sugeno rules, one for each cluster of a state's readings.

    A rule has a bell-shaped membership for each feature, and fires with their product. It concludes
    each state in the share in which that state fired it.
    """
    core, clusters = examples.core, []
    for state in range(len(STATES)):
        rows = core[examples.labels == state]
        owners = KMeans(CLUSTERS, random_state=seed).fit_predict(rows)
        clusters += [rows[owners == owner] for owner in np.unique(owners)]
    centres = np.array([cluster.mean(0) for cluster in clusters])
    widths = np.array([cluster.var(0) for cluster in clusters]) + _LEAST_VARIANCE
    firing = softmax(-0.5 * ((core[:, None] - centres) ** 2 / widths).sum(2), axis=1)
    votes = firing.T @ np.eye(len(STATES))[examples.labels] / firing.sum(0)[:, None]
    rules = Gaussians(centres, widths[:, None] * np.eye(CORE), votes)
    return graphs.of_mixture(rules, 0.5 * np.log(widths).sum(1))  # so that each bell peaks at 1


def svm(examples: Examples, seed: int) -> onnx.ModelProto:
    rows = np.random.default_rng(seed).permutation(len(examples.labels))[:_MOST_FOR_SVM]
    machine = make_pipeline(StandardScaler(), SVC(C=6, gamma=0.006))
    return graphs.of_classifier(machine.fit(examples.features[rows], examples.labels[rows]))


def network(examples: Examples, seed: int) -> onnx.ModelProto:
    layers = MLPClassifier((64, 64), alpha=0.2, max_iter=50, random_state=seed)
    scaled = make_pipeline(StandardScaler(), layers)
    # It is stopped early on purpose, before it learns the noise.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        scaled.fit(examples.features, examples.labels)
    return graphs.of_classifier(scaled)


def forest(examples: Examples, seed: int) -> onnx.ModelProto:
    trees = RandomForestClassifier(24, max_leaf_nodes=80, max_features=12, random_state=seed)
    return graphs.of_classifier(trees.fit(examples.features, examples.labels))


def boosting(examples: Examples, seed: int) -> onnx.ModelProto:
    trees = HistGradientBoostingClassifier(
        learning_rate=0.12,
        max_iter=80,
        max_leaf_nodes=10,
        l2_regularization=2,
        max_features=0.2,
        early_stopping=False,
        random_state=seed,
    )
    return graphs.of_classifier(trees.fit(examples.features, examples.labels))


def ensemble(examples: Examples, seed: int) -> onnx.ModelProto:
    """Trees and networks err on different readings, so their mean beats both."""
    networks = fit_networks(examples.features, examples.labels, examples.facts, _NETWORKS, seed)
    return graphs.of_mean(boosting(examples, seed), networks)


METHODS: dict[str, Callable[[Examples, int], onnx.ModelProto]] = {
    f"contact-{fit.__name__}": fit
    for fit in (gmm, svm, network, forest, boosting, fuzzy, hmm, ensemble)
}
