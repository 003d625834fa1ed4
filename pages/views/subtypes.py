"""For clusters of samples: their markers, and placing new ones."""

from functools import partial
from typing import Any

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.interpret.subtypes.markers import find_markers, marker_functions
from clustagree_core.interpret.subtypes.placing import class_names
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import markers
from clustagree_core.present.figures.markers import marker_heatmap
from clustagree_core.present.prediction import PREDICTIONS, prediction_of
from clustagree_core.present.unlisted import unlisted_sentence
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout, Table
from clustagree_core.read.table_reader import read_table
from pages.shared import session
from pages.shared.downloads import up_to_date
from pages.shared.tables import download_table, share_column, show_table
from pages.shared.text import literal
from pages.shared.widgets import chart, remembered, upload

_NEW = "new samples"  # the cache's stage
_COLUMNS: dict[str, Any] = {
    "cluster": "Cluster",
    "cluster_name": "Name",
    "rank": "Rank",
    "effect": st.column_config.NumberColumn("Effect", format="%.2f"),
    "log2_fold": st.column_config.NumberColumn("Fold (log2)", format="%.2f"),
    "set": "Gene set",
    "overlap": "Markers in it",
    "set_size": "In set",
    "fold": st.column_config.NumberColumn("Fold", format="%.1f"),
    "adjusted_p": st.column_config.NumberColumn("Adjusted p", format="%.1e"),
    "genes": "Genes",
}


def show_markers(analysis: Analysis) -> None:
    st.markdown(literal(markers.markers_sentence(analysis)))
    if find_markers(analysis).empty:
        return
    chart(marker_heatmap(analysis), "markers")
    st.caption(markers.HEATMAP_LEGEND)
    with st.expander("All markers"):
        table, columns = up_to_date(analysis, find_markers), _COLUMNS | {"id": "Gene"}
        show_table(table, "markers.csv", columns, legend=markers.TABLE_LEGEND)
    functions = marker_functions(analysis)
    with st.expander("What the markers do", expanded=functions is not None):
        if functions:
            st.markdown(literal(markers.enrichment_sentence(analysis)))
            if len(markers.enriched_sets(analysis)):
                enriched = up_to_date(analysis, markers.enriched_sets)
                show_table(enriched, "enriched.csv", _COLUMNS, legend=markers.ENRICHMENT_LEGEND)
            overlaps = up_to_date(
                analysis, lambda now: (marker_functions(now) or functions).enrichment
            )
            download_table("Download the overlaps", overlaps, "enrichment.csv")
            if unlisted := unlisted_sentence(analysis):
                st.caption(unlisted)
        attach = partial(session.workspace().attach, "gene_sets")
        upload("Gene sets (GMT, or two columns: gene and set)", "gene_sets", attach)


def place_new_samples(analysis: Analysis) -> None:
    key = analysis.inputs.table.key

    def keep(source: Source) -> None:
        workspace, table = session.workspace(), read_table(source, Layout(keep_odd=True))
        workspace.make_room(3 * table.values.nbytes)
        workspace.cache.put(_NEW, key, table, keep=1)

    file, target = st.columns([3, 1])
    with file:
        upload("New samples: one or more columns, measured as the analysed ones were", _NEW, keep)
    classes = None
    if names := class_names(analysis):
        with target:
            classes = remembered(
                st.selectbox,
                "Known classes",
                options=names,
                index=None,
                placeholder="None: use the clusters",
            )
    if table := session.workspace().cache.peek(_NEW, key):
        _show_prediction(analysis, table, classes)


def _show_prediction(analysis: Analysis, table: Table, classes: str | None) -> None:
    try:
        with st.spinner("Placing the samples"):
            prediction = prediction_of(analysis, table, classes)
    except InputError as error:
        st.error(literal(error))
        return
    outcome, reliability = prediction.sentences
    st.markdown(literal(f"{table.name}: {outcome}"))
    if prediction.cautions:
        st.warning("  \n".join(map(literal, prediction.cautions)))
    columns: dict[str, Any] = {
        "id": "Sample",
        "cluster": "Class" if classes else "Cluster",
        "confidence": share_column() | {"label": "Confidence"},
        "note": st.column_config.TextColumn("Note", width="large"),
    }
    placed = up_to_date(analysis, lambda now: prediction_of(now, table, classes).table)
    show_table(placed, PREDICTIONS, _COLUMNS | columns, legend=literal(reliability), placeholder="")
