from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.enrichment import BACKGROUNDS, HIT_RATE_LEGEND, describe_functions
from clustagree_core.present.figures.enrichment import enrichment_figure
from clustagree_core.present.terms import enrichment_legend
from clustagree_core.present.unlisted import unlisted_sentence
from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import BETWEEN_ORIGINS, Inputs
from pages.shared import session
from pages.shared.downloads import up_to_date
from pages.shared.header import Header
from pages.shared.navigation import enter_page
from pages.shared.steps import require_analysis, require_data
from pages.shared.tables import download_table, show_table
from pages.shared.text import literal
from pages.shared.widgets import action_button, chart, choice, upload

FILES = {
    "gene_sets": ("Gene sets", "GMT, GMX, GAF with OBO, or a table of gene and set"),
    "descriptions": ("Gene descriptions", "optional: id, then symbol or description"),
}
TESTED = {"all": "All", "core": "Core only"}
COLUMNS: dict[str, Any] = {
    "id": "Gene",
    "cluster": st.column_config.NumberColumn("Cluster"),
    "cluster_name": "Name",
    "hypothesis": st.column_config.TextColumn("Hypothesis", width=280),
    "hit_rate": st.column_config.NumberColumn("Hit rate", format="percent", step=0.01),
    "hits": "Right",
    "hidden_genes": "Of hidden",
    "chance_rate": st.column_config.NumberColumn("Chance rate", format="percent", step=0.01),
    "stability": st.column_config.NumberColumn("Stability", format="%.2f"),
    "known_location": st.column_config.TextColumn("Known location", width="medium"),
    "description": "Description",
    "set": "Gene set",
    "overlap": "In both",
    "cluster_size": "In cluster",
    "set_size": "In set",
    "fold": st.column_config.NumberColumn("Fold", format="%.1f"),
    "p_value": st.column_config.NumberColumn("p", format="%.1e"),
    "adjusted_p": st.column_config.NumberColumn("Adjusted p", format="%.1e"),
    "genes": st.column_config.TextColumn("Genes", width="large"),
    **dict.fromkeys(["rank", "kind", "background_size"]),  # only in the exported files
}


def use_gene_sets(*sources: Source) -> None:
    session.workspace().change_inputs(lambda inputs: inputs.with_gene_sets(sources))


def file_controls(inputs: Inputs) -> None:
    for column, (role, (title, form)) in zip(st.columns(2), FILES.items(), strict=True):
        attach = partial(session.workspace().attach, role)
        with column:
            several = role == "gene_sets"
            use = use_gene_sets if several else attach
            upload(f"{title} ({form})", role, use, accept_multiple_files=several)
            files = inputs.origins.get(role, "").replace(BETWEEN_ORIGINS, ", ")
            if getattr(inputs, role) is not None:
                action_button(
                    f"Remove {literal(files or title.lower())}",
                    partial(attach, None),
                    key=f"remove {role}",
                    icon=":material/close:",
                )
    if inputs.gene_sets and inputs.gene_sets.notes:
        st.caption(literal(" ".join(inputs.gene_sets.notes)))
    st.caption(
        "GMT files can be downloaded from MSigDB (human, mouse), g:Profiler (most organisms) or "
        "Enrichr, and GAF and OBO files from the Gene Ontology: choose those two together. Your "
        "genes are not sent to any of them."
    )


def latest(analysis: Analysis, part: str) -> Callable[[], pd.DataFrame]:
    return up_to_date(analysis, lambda result: getattr(find_functions(result), part))


def show_part(analysis: Analysis, part: str, legend: str = "") -> None:
    unnamed = {} if analysis.settings.names else {"cluster_name": None}
    show_table(latest(analysis, part), f"{part}.csv", COLUMNS | unnamed, legend=legend)


enter_page()
header = Header("Function")
study = require_data()
if study.settings.items == "samples":
    st.info(
        "This page finds what the genes of a cluster do, and you are clustering samples. To use "
        "it, choose genes on the Upload page. The Clusters page shows what their markers do."
    )
    header.lead_to("export", "Export the results")
    st.stop()
if not study.inputs.gene_sets:
    st.markdown("Add gene sets to see what each cluster does, and what its unknown genes may do.")
    file_controls(study.inputs)
    header.lead_to("export", "Skip to the export")
    st.stop()

study, analysis = require_analysis()
with st.spinner("Testing the gene sets"):
    functions = find_functions(analysis)
assert functions
told = describe_functions(analysis, functions)
if not functions.n_matched:
    st.warning(literal(told.matching))
    file_controls(study.inputs)
    header.lead_to("export", "Skip to the export")
    st.stop()

header.lead_to("export", "Export the results")
with st.container(horizontal=True, vertical_alignment="bottom"):
    choice(study, "enrich", TESTED)
    choice(study, "background", BACKGROUNDS, width=290)
say = st.info if functions.significant.empty else st.success
say(f"{literal(told.finding)}  \n:small[{literal(told.matching)}]")

if figure := enrichment_figure(analysis):
    chart(figure, "enrichment")
    st.caption(enrichment_legend(analysis))

st.subheader("Hypotheses for unknown genes", anchor=False)
st.markdown(literal(told.suggesting))
if len(functions.suggestions):
    show_part(analysis, "suggestions", HIT_RATE_LEGEND)

with st.expander("All the numbers"):
    if functions.significant.empty:
        st.caption("None of these is significant.")
    show_part(analysis, "significant" if len(functions.significant) else "enrichment")
    download_table("Download the overlaps", latest(analysis, "enrichment"), "enrichment.csv")
    if unlisted := unlisted_sentence(analysis):
        st.caption(unlisted)
with st.expander("Change the gene sets or descriptions"):
    file_controls(study.inputs)
