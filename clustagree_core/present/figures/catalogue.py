"""The figures that show a whole analysis, by name."""

from collections.abc import Callable
from functools import partial

import plotly.graph_objects as go

from clustagree_core.interpret.subtypes.markers import find_markers, has_markers
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.figures import consensus, flows, heatmaps, histograms, profiles
from clustagree_core.present.figures.enrichment import enrichment_figure
from clustagree_core.present.figures.markers import marker_heatmap


def figures_of(analysis: Analysis) -> dict[str, Callable[[], go.Figure]]:
    drawers: dict[str, Callable[[], go.Figure]] = {}
    for at, names in enumerate(analysis.on_equal_items() or [[]]):
        name = f"agreement_{at + 1}" if at else "agreement"
        drawers[name] = partial(histograms.global_histogram, analysis, names)
    drawers |= {
        "profiles": partial(profiles.core_profiles, analysis),
        "heatmap": partial(heatmaps.cluster_heatmap, analysis),
        "local_agreement": partial(histograms.mean_local_agreement, analysis),
        "consensus": partial(consensus.consensus_map, analysis),
    }
    for at, name in enumerate(analysis.compared):
        drawers[f"flows_{at + 1}"] = partial(flows.flow_diagram, analysis, name)
    if has_markers(analysis) and len(find_markers(analysis)):
        drawers["markers"] = partial(marker_heatmap, analysis)
    if enrichment := enrichment_figure(analysis):
        drawers["enrichment"] = lambda: enrichment
    return drawers
