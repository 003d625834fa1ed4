"""Centroids, with a confidence and limits that were learned from held-out samples."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.rounding import rounded
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.interpret.subtypes.centroids import Centroids, Likeness

FOLDS = 10
FEWEST_MARKERS = 0.5  # a share
BEYOND_CHANCE = 4.0  # standard deviations
REMOTE_FACTOR = 2
MOST_CONFIDENCE = 0.99  # no cohort is large enough to show certainty
_TAIL = 0.05
_SHARPNESSES = np.append(0, np.geomspace(0.05, 200, 120))


class Placement(NamedTuple):
    group: int = UNLABELLED
    confidence: float = np.nan
    note: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Classifier:
    centroids: Centroids
    sharpness: float  # how fast a group's odds fall with its distance
    least_resemblance: float
    most_remoteness: float
    error: float  # the share of held-out samples that were put in another group
    guessing_error: float  # the same, for always guessing the largest group

    @classmethod
    def train(cls, values: Floats, labels: Ints, donors: Ints, seed: int) -> Self:
        """`labels` count from 0 with none unused. A donor's samples are held out together."""
        held_out = cross_validate(values, labels, deal_folds(labels, donors, seed))
        distances, remoteness, resemblance = map(np.array, zip(*held_out, strict=True))
        return cls(
            centroids=Centroids.fit(values, labels),
            sharpness=_calibrated_sharpness(distances, labels),
            # Where the old samples themselves hardly beat a scrambled one, a new one need not.
            least_resemblance=min(BEYOND_CHANCE, np.quantile(resemblance, _TAIL)),
            most_remoteness=REMOTE_FACTOR * np.quantile(remoteness, 1 - _TAIL),
            error=float((distances.argmin(axis=1) != labels).mean()),
            guessing_error=float(1 - np.bincount(labels).max() / len(labels)),
        )

    def place(self, profile: Floats) -> Placement:
        if (share := np.isfinite(profile[self.centroids.markers]).mean()) < FEWEST_MARKERS:
            [shown] = rounded(share, like=".0%", limits=[FEWEST_MARKERS])
            return Placement(note=f"only {shown} of the markers were measured")
        likeness = self.centroids.likeness(profile)
        if likeness.resemblance < self.least_resemblance:
            return Placement(note="resembles none: a scrambled profile could fit as well")
        if likeness.remoteness > self.most_remoteness:
            return Placement(note="resembles none: much further away than the analysed samples")
        chances = np.exp(_log_chances(likeness.distances, self.sharpness))
        return Placement(
            int(likeness.distances.argmin()), min(float(chances.max()), MOST_CONFIDENCE)
        )


def deal_folds(labels: Ints, donors: Ints, seed: int) -> Ints:
    """Each sample's fold. Every group is spread evenly over the folds."""
    _, firsts, donor_of = np.unique(donors, return_index=True, return_inverse=True)
    order = np.lexsort([np.random.default_rng(seed).random(len(firsts)), labels[firsts]])
    return np.asarray(np.argsort(order)[donor_of] % FOLDS)


def cross_validate(values: Floats, labels: Ints, folds: Ints) -> list[Likeness]:
    """Each sample's likeness to centroids whose markers were chosen without its fold."""
    found, n_groups = {}, labels.max() + 1
    for fold in np.unique(folds):
        centroids = Centroids.fit(values[folds != fold], labels[folds != fold])
        for sample in np.flatnonzero(folds == fold):
            likeness, distances = centroids.likeness(values[sample]), np.full(n_groups, np.inf)
            distances[centroids.groups] = likeness.distances
            found[sample] = likeness._replace(distances=distances)
    return [found[sample] for sample in sorted(found)]


def _log_chances(distances: Floats, sharpness: float) -> Floats:
    """Only the ratios of distances count, so a noisy sample is not placed more surely."""
    known = np.isfinite(distances)
    logs = np.log(np.where(known, distances, 1) + 1e-12)
    scores = np.where(known, -sharpness * logs, -np.inf)
    return np.asarray(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))


def _calibrated_sharpness(distances: Floats, labels: Ints) -> float:
    """The one under which the held-out samples' own groups are likeliest.

    As in Platt's scaling, each label is doubted a little: no errors among 20 is not certainty.
    """
    n_samples, n_groups = distances.shape
    doubt, own = 1 / (n_samples + 2), labels[:, np.newaxis] == np.arange(n_groups)
    targets, known = np.where(own, 1 - doubt, doubt / (n_groups - 1)), np.isfinite(distances)
    fits = [targets[known] @ _log_chances(distances, s)[known] for s in _SHARPNESSES]
    return float(_SHARPNESSES[np.argmax(fits)])
