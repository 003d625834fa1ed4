"""The parts of the Clusters page for samples: their markers, and placing new ones."""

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
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout, Table
from clustagree_core.read.table_reader import read_table
from pages.shared import session
from pages.shared.text import literal
from pages.shared.widgets import chart, download_table, share_column, upload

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
    st.subheader("Markers", anchor=False)
    st.markdown(literal(markers.markers_sentence(analysis)))
    if (table := find_markers(analysis)).empty:
        return
    chart(marker_heatmap(analysis), "markers")
    st.caption(markers.HEATMAP_LEGEND)
    with st.expander("All markers"):
        st.dataframe(table, hide_index=True, column_config=_COLUMNS | {"id": "Gene"})
        st.caption(markers.TABLE_LEGEND)
        download_table("Download the markers", table, "markers.csv")
    functions = marker_functions(analysis)
    with st.expander("What the markers do", expanded=functions is not None):
        if functions:
            st.markdown(literal(markers.enrichment_sentence(analysis)))
            if len(enriched := markers.enriched_sets(analysis)):
                st.dataframe(enriched, hide_index=True, column_config=_COLUMNS)
                st.caption(markers.ENRICHMENT_LEGEND)
            download_table("Download every overlap", functions.enrichment, "enrichment.csv")
        attach = partial(session.workspace().attach, "gene_sets")
        upload("Gene sets (GMT, or two columns: gene and set)", "gene_sets", attach)


def place_new_samples(analysis: Analysis) -> None:
    key = analysis.inputs.table.key

    def keep(source: Source) -> None:
        workspace, table = session.workspace(), read_table(source, Layout(keep_odd=True))
        workspace.make_room(3 * table.values.nbytes)
        workspace.cache.put(_NEW, key, table, keep=1)

    st.subheader("Place new samples", anchor=False)
    file, target = st.columns([3, 1])
    with file:
        upload("New samples: one or more columns, measured as the analysed ones were", _NEW, keep)
    classes = None
    if names := class_names(analysis):
        classes = target.selectbox(
            "Known classes", names, None, placeholder="None: use the clusters"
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
    st.dataframe(
        prediction.table,
        hide_index=True,
        row_height=28,
        placeholder="",
        column_config=_COLUMNS | columns,
    )
    st.caption(literal(reliability))
    download_table("Download the predictions", prediction.table, PREDICTIONS)
