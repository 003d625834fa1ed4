"""The controls for how a table is prepared."""

import streamlit as st

from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.scale import SCALES
from clustagree_core.read.grids.source import Source
from pages.shared import session
from pages.shared.widgets import action_button, bound, choice, panel, paste, upload

_ORDERS = {None: "to be judged by their names", True: "a series", False: "unordered"}


def items_control(study: Study) -> None:
    bound(
        st.segmented_control,
        "Cluster the",
        key="items",
        value=study.settings.items,
        apply=lambda items: session.workspace().change_items(items),
        options=["genes", "samples"],
        required=True,
        help="Genes, to find those that behave alike; or samples, to find kinds of tumour or "
        "tissue.",
    )


def scale_controls(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        choice(study, "scale", {"auto": "to be recognised"} | SCALES)
        choice(study, "ordered", _ORDERS, placeholder=_ORDERS[None])
        panel(study, "scale")


def filter_controls(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        panel(study, "filters")
    _gene_list_controls(study)


def _gene_list_controls(study: Study) -> None:
    def use(source: Source | None) -> None:
        session.workspace().attach("genes", source)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        upload("Keep only listed genes, such as a DESeq2 result", "gene list", use)
        paste("Paste a list", "pasted list", use)
        if study.inputs.genes:
            action_button("Drop the list", lambda: use(None))
