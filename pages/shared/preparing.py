"""The controls for how a table is prepared."""

import streamlit as st

from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.scale import SCALES
from clustagree_core.read.design.blocks import NONE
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


def block_control(study: Study) -> None:
    """Among samples a block is removed only on request, so only those asked for are shown."""
    inputs, of_genes = study.inputs, study.settings.items == "genes"

    def choose(names: list[str]) -> None:
        asked = [NONE, *names] if of_genes else names
        session.workspace().change_inputs(lambda now: now.with_blocks(asked))

    bound(
        st.multiselect,
        "Blocks to remove, such as batch or donor",
        key="block",
        value=[block.name for block in inputs.blocks if of_genes or block.asked],
        apply=choose,
        options=list(inputs.facts.columns),
        placeholder="None",
        help="Their effect is removed as far as it can be told from the conditions and times.",
    )


def _gene_list_controls(study: Study) -> None:
    def use(source: Source | None) -> None:
        session.workspace().attach("genes", source)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        upload("Keep only listed genes, such as a DESeq2 result", "gene list", use)
        paste("Paste a list", "pasted list", use)
        if study.inputs.genes:
            action_button("Drop the list", lambda: use(None))
