import streamlit as st

from clustagree_core.interpret.subtypes.markers import has_markers
from clustagree_core.judge.separation import NOT_SEPARATE
from clustagree_core.pipeline.study import Study
from clustagree_core.present import batches, clusters, consensus, overviews
from clustagree_core.present.figures.consensus import consensus_map
from clustagree_core.present.figures.heatmaps import cluster_heatmap
from clustagree_core.present.figures.profiles import core_profiles
from pages.shared import session
from pages.shared.navigation import enter_page, next_step
from pages.shared.steps import require_analysis
from pages.shared.subtypes import place_new_samples, show_markers
from pages.shared.text import literal
from pages.shared.verdicts import show_separation
from pages.shared.widgets import chart, share_column

VIEWS = {
    "Profiles": (core_profiles, overviews.profiles_legend),
    "Heat map": (cluster_heatmap, overviews.heatmap_legend),
    "Consensus map": (consensus_map, consensus.consensus_legend),
}


def name_editor(study: Study) -> None:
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


enter_page()
st.title("Clusters")
study, analysis = require_analysis()

show_separation(analysis)
st.markdown(literal(clusters.clusters_sentence(analysis)))
st.dataframe(
    clusters.cluster_table(analysis),
    hide_index=True,
    row_height=28,
    column_config={
        "Cluster": st.column_config.TextColumn(width="medium" if study.settings.names else "small"),
        "Stability": share_column(),
        "Amplitude": st.column_config.NumberColumn(format="%.2f"),
        "Belongs with": "Belongs with" if NOT_SEPARATE in analysis.separation.words else None,
    }
    | dict.fromkeys(
        ("Mean agreement", "Lowest", "Highest"), st.column_config.NumberColumn(format="%.3f")
    ),
)
st.caption(clusters.cluster_table_legend(analysis))
if len(related := batches.association_table(analysis)):
    with st.expander("How the clusters relate to the sample sheet"):
        st.markdown(literal(batches.sheet_sentence(analysis)))
        st.dataframe(related.round(3), hide_index=True, width="content")
        st.caption(batches.LEGEND)

with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = st.segmented_control(
        "View", list(VIEWS), default="Profiles", required=True, label_visibility="collapsed"
    )
    name_editor(study)
draw, legend = VIEWS[view]
if draw is consensus_map:
    st.markdown(literal(consensus.consensus_sentence(analysis)))
if draw is core_profiles and analysis.prepared.standardized and st.toggle("Show true sizes (log2)"):
    chart(core_profiles(analysis, True), view)
else:
    chart(draw(analysis), view)
st.caption(legend(analysis))

if has_markers(analysis):
    show_markers(analysis)
    place_new_samples(analysis)

next_step("differences", "See where the methods differ")
