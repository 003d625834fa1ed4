"""What the profiles and the heat map of all clusters draw, and their legends."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import listed
from clustagree_core.interpret.differences import has_partial_labels
from clustagree_core.interpret.informative_features import drawn_columns
from clustagree_core.interpret.listed import find_listed
from clustagree_core.interpret.members import members, status_ranks
from clustagree_core.interpret.pictures import Network, Points, Projection
from clustagree_core.interpret.subtypes.markers import has_markers
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.terms import enriched_terms
from clustagree_core.read.design.design import Design

MAX_PANELS = 24
MAX_LINES = 50
MAX_ROWS = 600
MAX_BESIDE = 12  # clusters that have room beside the heat map
MAX_OVERLAID, MAX_HIGHLIGHTED, TOP_TERMS = 4, 30, 3


def evenly_spaced(items: Ints, most: int = MAX_LINES) -> Ints:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]


def heatmap_order(analysis: Analysis) -> Ints:
    """By cluster, status and the other clusterings, so that the strips form blocks."""
    others = [clustering.labels for clustering in reversed(analysis.compared.values())]
    keys = [*others, status_ranks(analysis), analysis.reference.labels]
    stable_first = np.concatenate(members(analysis))
    # Short integers are sorted by counting.
    return stable_first[np.lexsort([key.astype(np.int16)[stable_first] for key in keys])]


def spread(profiles: Floats) -> Floats:
    return np.quantile(profiles, [0.1, 0.9], axis=0)


def overlaid_courses(design: Design) -> tuple[tuple[str, slice], ...]:
    """Each condition and its columns, where there are a few and each is one time course."""
    courses = design.courses() if design.ordered else []
    named = {design.samples[c.start].condition: c for c in courses if c.stop - c.start > 1}
    return (
        tuple(named.items())
        if 1 < len(named) == len(courses) <= MAX_OVERLAID and all(named)
        else ()
    )


@memoised
def highlighted(analysis: Analysis) -> dict[int, str]:
    """The items to label, with the names that the user gave."""
    if not analysis.settings.highlight:
        return {}
    found = find_listed(analysis, "\n".join(analysis.settings.highlight))
    return {item: found.names[item] for item in found.items[:MAX_HIGHLIGHTED].tolist()}


def highlight_sentence(analysis: Analysis) -> str:
    """What was asked for and is not labelled, if anything."""
    if not analysis.settings.highlight:
        return ""
    found = find_listed(analysis, "\n".join(analysis.settings.highlight))
    told = [
        f"Not labelled, because {why}: {listed(names)}."
        for why, names in (("not in the table", found.unknown), ("set aside", found.set_aside))
        if names
    ]
    if len(found.items) > MAX_HIGHLIGHTED:
        told.append(f"Only the first {MAX_HIGHLIGHTED} of {len(found.items):,} are labelled.")
    return " ".join(told)


def profiles_legend(analysis: Analysis) -> str:
    prepared = analysis.prepared
    text = (
        f"The mean of each {analysis.reference.title} cluster, in a band from the 10th to the 90th "
        f"percentile of its {prepared.items}"
        f"{', for each condition' if overlaid_courses(prepared.features) else ''}. "
        f"Core {prepared.items} are {analysis.model.shown}."
    )
    if highlighted(analysis):
        text += f" Thin black lines are the named {prepared.items}."
    if len(analysis.reference.clusters) > MAX_PANELS:
        text += f" Only the first {MAX_PANELS} clusters are shown."
    return text + _columns_note(analysis)


def projection_legend(analysis: Analysis, projection: Projection) -> str:
    return (
        f"The first two principal components of {_drawn(analysis, projection)}, which hold "
        f"{projection.share:.0%} of the variation. Colours are {analysis.reference.title} clusters."
    )


def network_legend(analysis: Analysis, network: Network) -> str:
    return (
        f"The nearest-neighbour graph of {_drawn(analysis, network)}, in the layout of Fruchterman "
        "and Reingold. Lines join similar profiles. "
        f"Colours are {analysis.reference.title} clusters."
    )


def _drawn(analysis: Analysis, points: Points) -> str:
    some = f"a random {len(points.items):,} of " * (len(points.items) < analysis.n_items)
    return f"{some}the {analysis.n_items:,} {analysis.prepared.items}"


def heatmap_legend(analysis: Analysis) -> str:
    items, count = analysis.prepared.items, analysis.n_items
    text = (
        f"All {count:,} {items} by {analysis.reference.title} cluster, the core first; red is high "
        "and blue is low. The strips on the left give each clustering's clusters, so a change of "
        "colour along a row is a disagreement. The strip on the right gives the status."
    )
    if sum(each.outside for each in analysis.clusterings) > 1:
        text += " Strips of classes after the first have colours of their own."
    if items == "samples":
        text += " Each gene is standardised across the samples."
    if len(analysis.reference.clusters) <= MAX_BESIDE:
        profile = "its mean profile with the 10th to 90th percentile, " * (items == "genes")
        text += (
            f" Beside each cluster are {profile}its size and its stability: how often a member "
            f"stays with it in {len(analysis.runs):,} {analysis.model.runs}."
        )
        if has_markers(analysis):
            text += " In italics are its leading markers."
        elif len(enriched_terms(analysis)):
            text += " In italics are its most significantly enriched gene sets."
    if has_partial_labels(analysis):
        text += " A gap in a strip means no label."
    if count > MAX_ROWS:
        text += (
            f" Each row is the mean of up to {-(-count // MAX_ROWS):,} neighbours, and the strips "
            "show the middle one."
        )
    return text + _columns_note(analysis)


def _columns_note(analysis: Analysis) -> str:
    shown, prepared = len(drawn_columns(analysis)), analysis.prepared
    if shown == prepared.values.shape[1]:
        return ""
    features = "genes" if prepared.items == "samples" else "columns"
    return f" Across are the {shown} {features} that differ most between clusters."
