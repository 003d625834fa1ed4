"""A Gaussian mixture, fitted by scikit-learn."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.projections import principal_components
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.methods.base import Method, Parameter
from clustagree_core.methods.steps import kmeans_step, without_gaps

_ITEMS_PER_DIMENSION = 5  # in each cluster, for its covariance to mean something
_MAX_DIMENSIONS = 20
_RIDGE = 0.01  # of the variance within clusters: none can collapse onto a few equal items


def dimensions(n: int, d: int, k: int) -> int:
    """As many as the items support, and at least enough to hold K centres."""
    return min(d, max(k, min(n // (_ITEMS_PER_DIMENSION * k), _MAX_DIMENSIONS)))


def cluster(values: Floats, k: int, seed: int, covariance: str) -> Ints:
    from sklearn.mixture import GaussianMixture

    points = principal_components(values, dimensions(len(values), values.shape[1], k))
    start = without_gaps(kmeans_step(points, k, seed))
    means = cluster_means(points, start)
    spread = np.sqrt(np.mean((points - means[start]) ** 2))
    if spread <= 1e-6 * points.std():  # every item lies on its centre
        return start
    k, d = means.shape
    units = {"full": np.tile(np.eye(d), (k, 1, 1)), "tied": np.eye(d), "spherical": np.ones(k)}
    mixture = GaussianMixture(
        k,
        covariance_type=covariance,
        reg_covar=_RIDGE,
        max_iter=1000,
        weights_init=np.bincount(start) / len(start),
        means_init=means / spread,
        precisions_init=units[covariance],
        random_state=seed,
    )
    return without_gaps(mixture.fit_predict(points / spread))


GMM = Method(
    name="gmm",
    title="Gaussian mixture",
    summary="Fits a bell-shaped cloud to each cluster, so that they can differ in size and shape.",
    cluster=cluster,
    seconds=lambda n, d, k: 2e-3 * k + 2e-8 * n * d + 2e-7 * n * k * (dimensions(n, d, k) + 4),
    parameters=(
        Parameter(
            name="covariance",
            title="Covariance",
            help="full: each cluster has its own shape. tied: all share one. spherical: all are "
            "round, each with its own width.",
            default="full",
            choices=("full", "tied", "spherical"),
        ),
    ),
)
