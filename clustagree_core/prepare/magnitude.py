"""Unstandardised values whose magnitude would spoil the distances."""

import numpy as np

from clustagree_core._support.arrays import Floats, Texts
from clustagree_core._support.wording import quoted
from clustagree_core.prepare.draft import Draft

STRAY_FACTOR = 20
SMALLEST_SPREAD = 1e-6
HIGHEST_LEVEL = 1e3  # in multiples of the spread; float32 then keeps four digits of the differences


def _middle_and_spread(values: Floats) -> tuple[float, float]:
    """The median, and the distance from it within which nine in ten of the other values lie."""
    middle = float(np.median(values))
    distances = np.abs(values - middle)[values != middle]
    return middle, float(np.quantile(distances, 0.9, method="lower")) if len(distances) else 1.0


def bring_into_range(draft: Draft) -> float:
    """Distances are computed in float32. Shifting or scaling all values alike moves no cluster.

    Returns what the values were divided by.
    """
    middle, spread = _middle_and_spread(draft.values)
    if abs(middle) > HIGHEST_LEVEL * spread:
        draft.values = draft.values - middle
        draft.steps.append(f"Subtracted {middle:g} from every value, to keep their differences.")
    if spread >= SMALLEST_SPREAD:
        return 1.0
    scale = float(10 ** np.floor(np.log10(spread)))
    draft.divide(np.full(len(draft.values), scale))
    draft.steps.append(f"Took {scale:g} as the unit, since the values are so small.")
    return scale


def stray_value(values: Floats, ids: Texts, features: list[str]) -> str:
    """A sentence on the value that outweighs all others, if one does."""
    middle, spread = _middle_and_spread(values)
    distances = np.abs(values - middle)
    if not (count := int((distances > STRAY_FACTOR * spread).sum())):
        return ""
    item, feature = np.unravel_index(distances.argmax(), values.shape)
    return (
        f"{quoted(ids[int(item)])} has {values[item, feature]:g} for {quoted(features[feature])}, "
        f"where most values lie within {spread:.2g} of {middle:.2g}"
        + (f"; {count - 1:,} more stand out too" if count > 1 else "")
        + ". Such a value takes a cluster for itself: correct it, or standardise."
    )
