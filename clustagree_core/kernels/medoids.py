"""PAM's BUILD and SWAP (Kaufman and Rousseeuw), on a table of distances.

As in FastPAM1 (Schubert and Rousseeuw), the total distance after any swap is a sum of two terms.
Both are kept from step to step, so only items whose two nearest medoids changed are read again.
"""

from typing import NamedTuple

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.kernels.compile import inlined, kernel

_LEAST_GAIN = 1e-12  # as a share of the total: rounding must not swap tied medoids for ever


class Totals(NamedTuple):
    """What each candidate would make of the total distance, and what each item put into that."""

    added: Floats  # candidate: the total with it as one more medoid
    removal: Floats  # medoid, candidate: what taking that medoid away then adds
    labels: Ints
    nearest: Floats  # item: the distance to its medoid
    second: Floats  # item: the distance to the next nearest


@kernel
def build_and_swap(distances: Floats, k: int) -> tuple[Ints, Ints]:
    """The medoids and each item's label. Fewer than `k` if there are not so many distinct items."""
    n = len(distances)
    zeros = np.zeros(n, np.float32)
    totals = Totals(np.zeros(n), np.zeros((k, n)), np.zeros(n, np.int64), zeros, zeros.copy())
    medoids, count = np.zeros(k, np.int64), 0
    total = _update(totals, distances, medoids[:0], False)
    while count < k and total > 0:
        medoids[count] = n - 1 - totals.added[::-1].argmin()  # of equals, R takes the last
        count += 1
        total = _update(totals, distances, medoids[:count], count == k)
    while total > 0:
        least, leaving, entering = total * (1 - _LEAST_GAIN), -1, -1
        for candidate in range(n):
            for medoid in range(k):
                after = totals.added[candidate] + totals.removal[medoid, candidate]
                if after < least:
                    least, leaving, entering = after, medoid, candidate
        if leaving < 0:
            break
        medoids[leaving] = entering
        before, total = total, _update(totals, distances, medoids, True)
        if total >= before:
            break
    return medoids[:count], totals.labels


@kernel
def _update(totals: Totals, distances: Floats, medoids: Ints, swapping: bool) -> float:
    """Bring `totals` in line with these medoids, and return their total distance."""
    added, removal, labels, nearest, second = totals
    total = 0.0
    for item in range(len(distances)):
        label, near, far = _two_nearest(distances, medoids, item)
        far = far if swapping else near  # which leaves `removal` alone
        old_label, old_near, old_far = labels[item], nearest[item], second[item]
        row = distances[item]
        _move_cap(added, row, old_near, near)
        if label == old_label and near == old_near:
            _move_cap(removal[label], row, old_far, far)
        else:
            _move_cap(removal[old_label], row, old_far, old_near)
            _move_cap(removal[label], row, near, far)
        labels[item], nearest[item], second[item] = label, near, far
        total += near
    return total


@inlined
def _two_nearest(distances: Floats, medoids: Ints, item: int) -> tuple[int, float, float]:
    label, near, far = 0, np.float32(np.inf), np.float32(np.inf)
    for medoid in range(len(medoids)):
        distance = distances[medoids[medoid], item]
        if distance < near:
            label, near, far = medoid, distance, near
        elif distance < far:
            far = distance
    return label, near, far  # type: ignore[return-value]


@kernel
def _move_cap(sums: Floats, row: Floats, old_cap: float, new_cap: float) -> None:
    """`sums` holds the row's distances cut off at one cap. Cut them off at another instead."""
    if old_cap != new_cap:
        for other in range(len(row)):
            distance = row[other]
            new = distance if distance < new_cap else new_cap
            old = distance if distance < old_cap else old_cap
            sums[other] += np.float64(new) - np.float64(old)
