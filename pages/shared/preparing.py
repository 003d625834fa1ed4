"""The controls for how a table is prepared."""

from typing import Any

import streamlit as st

from clustagree_core.pipeline.study import Study
from clustagree_core.prepare.scale import SCALES
from clustagree_core.read.grids.source import Source
from pages.shared import session
from pages.shared.widgets import action_button, bound, paste, setting, upload

_ORDERS = {"auto": None, "a series": True, "unordered": False}
_VARIATION: dict[str, tuple[str, str, dict[str, Any]]] = {
    "floor": ("Floor", "Smaller values are raised to this, before logs are taken.", {}),
    "ceiling": ("Ceiling", "Larger values are lowered to this.", {}),
    "min_fold": (
        "Minimum fold",
        "Keep genes whose maximum over minimum exceeds this.",
        {"min_value": 1.0},
    ),
    "min_range": (
        "Minimum range",
        "Keep genes whose maximum minus minimum exceeds this.",
        {"min_value": 0.0},
    ),
}


def items_control(study: Study) -> None:
    bound(
        st.segmented_control,
        "Cluster the",
        key="items",
        value=study.settings.preparation.items,
        apply=lambda items: session.workspace().change_items(items),
        options=["genes", "samples"],
        required=True,
        help="Genes, to find those that behave alike; or samples, to find kinds of tumour or "
        "tissue.",
    )


def scale_controls(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        setting(
            st.selectbox,
            "The values are",
            study,
            "scale",
            options=["auto", *SCALES],
            format_func=lambda scale: SCALES.get(scale, "to be recognised"),
            help="Counts are corrected for depth and logged. Log values are never logged again.",
        )
        bound(
            st.selectbox,
            "The columns are",
            key="ordered",
            value=next(k for k, v in _ORDERS.items() if v is study.settings.preparation.ordered),
            apply=lambda order: session.workspace().change(ordered=_ORDERS[order]),
            options=list(_ORDERS),
            format_func=lambda order: order.replace("auto", "to be judged by their names"),
            help="In a series, gaps are interpolated and noise is read from neighbouring times.",
        )
        setting(
            st.slider,
            "Largest share of gaps",
            study,
            "max_missing",
            min_value=0.0,
            max_value=0.9,
            step=0.05,
            format="percent",
            help="Those with more are set aside. Fewer gaps are filled in.",
        )
        setting(
            st.toggle,
            "Standardise",
            study,
            "standardize",
            help="Cluster by the shape of each profile, whatever its level and amplitude.",
        )


def filter_controls(study: Study) -> None:
    optional = {"clearable": True, "placeholder": "none"}
    with st.container(horizontal=True):
        for name, (label, help, limits) in _VARIATION.items():
            setting(
                st.number_input,
                label,
                study,
                name,
                help=help,
                step=1.0,
                format="%g",
                **optional,
                **limits,
            )
        help = "Keep this many genes: those of highest variance."
        setting(
            st.number_input,
            "Most variable genes",
            study,
            "top",
            help=help,
            min_value=2,
            step=100,
            **optional,
        )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        setting(
            st.number_input,
            "FDR of the replicate test",
            study,
            "fdr",
            min_value=0.0,
            max_value=1.0,
            step=0.01,
            format="%g",
            width=220,
            help="With replicates, genes that vary no more between groups than within them are set "
            "aside. 1 keeps every gene.",
        )
        help = "Counts are added; other values are averaged."
        setting(st.toggle, "Merge rows that share a name", study, "merge_repeats", help=help)
    _gene_list_controls(study)


def replicate_controls(study: Study) -> None:
    help = "Their spread then gives each gene its own noise level."
    setting(st.toggle, "Average replicates", study, "replicates", help=help)


def _gene_list_controls(study: Study) -> None:
    def use(source: Source | None) -> None:
        session.workspace().attach("genes", source)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        upload("Keep only listed genes, such as a DESeq2 result", "gene list", use)
        paste("Paste a list", "pasted list", use)
        if study.inputs.genes:
            action_button("Drop the list", lambda: use(None))
