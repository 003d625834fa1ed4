"""The controls that bring data in, and correct how it is read."""

from functools import partial

import streamlit as st

from clustagree_core.read.grids.source import Source
from clustagree_core.server.examples import EXAMPLES, Example
from pages.shared import session
from pages.shared.widgets import action_button, paste, upload


def load_controls() -> None:
    def load(*sources: Source) -> None:
        session.workspace().load(Source.of_several(sources))

    def take(example: Example) -> None:
        session.workspace().open(example.inputs(), example.settings)

    own, examples = st.columns([3, 2], gap="large")
    with own:
        upload("Expression table, or a saved analysis", "table", load, accept_multiple_files=True)
        st.caption(
            "Counts, intensities or log values: one table, or a file for each sample. CSV, Excel, "
            "GEO, GCT, or the output of an RNA-seq or proteomics pipeline."
        )
        paste("Paste a table instead", "pasted table", load)
    with examples:
        st.markdown("Or take an example")
        for example in EXAMPLES:
            action_button(example.title, partial(take, example), help=example.description)
