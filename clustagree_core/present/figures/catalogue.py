"""The figures that show a whole analysis, by name, each with its caption and its numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from clustagree_core.interpret.pictures import network_of, projection_of
from clustagree_core.interpret.subtypes.markers import find_markers, has_markers
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import overviews, sentences, terms
from clustagree_core.present.consensus import consensus_legend
from clustagree_core.present.differences import flow_legend
from clustagree_core.present.figures import graphs, histograms, numbers, style
from clustagree_core.present.figures.cluster_heatmap import cluster_heatmap
from clustagree_core.present.figures.consensus import consensus_map
from clustagree_core.present.figures.enrichment import enrichment_figure
from clustagree_core.present.figures.flows import flow_diagram
from clustagree_core.present.figures.markers import marker_heatmap
from clustagree_core.present.figures.profiles import reference_profiles
from clustagree_core.present.markers import HEATMAP_LEGEND
from clustagree_core.present.tables import cross_table

Maker = Callable[[Analysis], Any]


@dataclass(frozen=True)
class Plate:
    """Nothing is computed until it is called for."""

    draw: Callable[[], go.Figure]
    caption: Callable[[], str]
    numbers: Callable[[], pd.DataFrame]
    wide: bool = True  # two columns of a journal, or else one


def figures_of(analysis: Analysis) -> dict[str, Plate]:
    def plate(draw: Maker, caption: Maker, table: Maker, wide: bool = True) -> Plate:
        return Plate(
            partial(draw, analysis), partial(caption, analysis), partial(table, analysis), wide
        )

    plates = {
        "heatmap": plate(cluster_heatmap, overviews.heatmap_legend, numbers.of_heatmap),
        "profiles": plate(reference_profiles, overviews.profiles_legend, numbers.of_profiles),
        "local_agreement": plate(
            histograms.mean_local_agreement, sentences.local_legend, numbers.of_local_agreement
        ),
        "consensus": plate(consensus_map, consensus_legend, numbers.of_consensus, wide=False),
        "pca": _projection(analysis),
        "graph": _network(analysis),
    }
    if has_markers(analysis) and len(find_markers(analysis)):
        plates["markers"] = plate(marker_heatmap, lambda _: HEATMAP_LEGEND, numbers.of_markers)
    if len(terms.enriched_terms(analysis)):
        plates["enrichment"] = plate(
            enrichment_figure, terms.enrichment_legend, terms.leading_terms
        )
    for at, names in enumerate(analysis.on_equal_items() or [[]]):
        plates[f"agreement_{at + 1}" if at else "agreement"] = _agreement(analysis, names)
    for at, name in enumerate(analysis.compared):
        plates[f"flows_{at + 1}"] = Plate(
            partial(flow_diagram, analysis, name),
            partial(flow_legend, analysis),
            partial(cross_table, analysis, name),
            wide=False,
        )
    return plates


def _agreement(analysis: Analysis, names: list[str]) -> Plate:
    return Plate(
        partial(histograms.global_histogram, analysis, names),
        lambda: (
            f"{sentences.coverage_sentence(analysis, names)} {sentences.global_legend(analysis)}"
        ),
        partial(numbers.of_agreement, analysis, names),
        wide=False,
    )


def _keyed(figure: go.Figure) -> go.Figure:
    return figure.update_layout(legend_title=style.legend_title("Cluster"))


def _projection(analysis: Analysis) -> Plate:
    points = partial(projection_of, analysis)
    return Plate(
        lambda: _keyed(
            graphs.projection_figure(points(), analysis.reference, analysis.prepared.ids)
        ),
        lambda: overviews.projection_legend(analysis, points()),
        lambda: numbers.of_points(analysis, points()),
        wide=False,
    )


def _network(analysis: Analysis) -> Plate:
    points = partial(network_of, analysis)
    return Plate(
        lambda: _keyed(graphs.network_figure(points(), analysis.reference, analysis.prepared.ids)),
        lambda: overviews.network_legend(analysis, points()),
        lambda: numbers.of_points(analysis, points()),
        wide=False,
    )
