"""Each cluster's size, stability and shape, and its name."""

import streamlit as st

from clustagree_core.judge.separation import NOT_SEPARATE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.present import batches, clusters, consensus, overviews
from clustagree_core.present.figures.cluster_heatmap import cluster_heatmap
from clustagree_core.present.figures.consensus import consensus_map
from clustagree_core.present.figures.profiles import reference_profiles
from pages.shared import session
from pages.shared.downloads import up_to_date
from pages.shared.tables import ROW_HEIGHT, share_column, show_table
from pages.shared.text import literal
from pages.shared.verdicts import show_separation
from pages.shared.widgets import chart, remembered, switch

ROWS_SHOWN = 8
FIGURES = {
    "Profiles": (reference_profiles, overviews.profiles_legend),
    "Heat map": (cluster_heatmap, overviews.heatmap_legend),
    "Consensus map": (consensus_map, consensus.consensus_legend),
}


def show_clusters(study: Study, analysis: Analysis) -> None:
    show_separation(analysis)
    st.markdown(literal(clusters.clusters_sentence(analysis)))
    _show_tables(analysis)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = switch("cluster figure", FIGURES)
        draw, legend = FIGURES[view]
        scalable = draw is reference_profiles and analysis.prepared.standardized
        true_sizes = scalable and remembered(st.toggle, "Show true sizes (log2)")
        st.space("stretch")
        _name_editor(study)
        _arranger(study)
    if draw is consensus_map:
        st.markdown(literal(consensus.consensus_sentence(analysis)))
    chart(reference_profiles(analysis, True) if true_sizes else draw(analysis), view)
    st.caption(literal(f"{legend(analysis)} {overviews.highlight_sentence(analysis)}"))


def _show_tables(analysis: Analysis) -> None:
    named, joined = analysis.settings.names, NOT_SEPARATE in analysis.separation.words
    agreements = st.column_config.NumberColumn(format="%.3f")
    show_table(
        up_to_date(analysis, clusters.cluster_table),
        "clusters.csv",
        {
            "Cluster": st.column_config.TextColumn(width="medium" if named else "small"),
            "Stability": share_column(),
            "Amplitude": st.column_config.NumberColumn(format="%.2f"),
            "Belongs with": "Belongs with" if joined else None,
            **dict.fromkeys(("Mean agreement", "Lowest", "Highest"), agreements),
        },
        legend=clusters.cluster_table_legend(analysis),
        height="content"
        if len(analysis.reference.clusters) <= ROWS_SHOWN
        else 36 + ROWS_SHOWN * ROW_HEIGHT,
    )
    if len(batches.association_table(analysis)):
        with st.expander("How the clusters relate to the sample sheet"):
            st.markdown(literal(batches.sheet_sentence(analysis)))
            related = up_to_date(analysis, lambda now: batches.association_table(now).round(3))
            show_table(related, "associations.csv", legend=batches.LEGEND, width="content")


def _name_editor(study: Study) -> None:
    reference = study.reference
    # The keys change with the clusters and their names, so that no old text lingers.
    keys = {c: f"name {c} {reference.key} {study.settings.names}" for c in reference.clusters}

    def rename() -> None:
        names = {cluster: st.session_state[key] for cluster, key in keys.items()}
        session.attempt(lambda: session.workspace().rename_clusters(names))

    with st.popover("Name the clusters", icon=":material/edit:"), st.form("names", border=False):
        with st.container(horizontal=True, width=560):
            for cluster, key in keys.items():
                name = reference.cluster_names.get(cluster, "")
                st.text_input(f"Cluster {cluster + 1}", name, key=key, width=170)
        st.form_submit_button("Use these names", on_click=rename)
        st.caption("They appear on every page, in the report and in the files.")


def _arranger(study: Study) -> None:
    reference, settings = study.reference, study.settings
    order_key, labels_key = f"order {reference.key}", f"highlight {settings.highlight}"

    def arrange() -> None:
        first = [study.order[cluster] for cluster in st.session_state[order_key]]
        order = list(dict.fromkeys(first + study.order))
        numbers = None if order == sorted(order) else [cluster + 1 for cluster in order]
        names = list(filter(None, map(str.strip, st.session_state[labels_key].splitlines())))
        session.attempt(lambda: session.workspace().change(order=numbers, highlight=names))

    with st.popover("Order and label", icon=":material/sort:"), st.form("arrange", border=False):
        st.multiselect(
            "Put these clusters first",
            reference.clusters,
            format_func=list(map(reference.name_of, reference.clusters)).__getitem__,
            key=order_key,
            help="All are then numbered anew, on every page and in every file. Names follow.",
            width=360,
        )
        label = f"{settings.items.capitalize()} to label in the figures"
        st.text_area(label, "\n".join(settings.highlight), key=labels_key, width=360)
        st.form_submit_button("Apply", on_click=arrange)
