from collections.abc import Callable
from functools import partial

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.export.command import repeat_command
from clustagree_core.export.figures import check_can_draw, figures_zip
from clustagree_core.export.files import GENE_LISTS, REPORT, WORKBOOK, exports, to_zip
from clustagree_core.export.paragraph import CITATION, methods_paragraph
from clustagree_core.export.shells import for_browser
from clustagree_core.pipeline.saved.manifest import SAVED_NAME
from pages.shared import session
from pages.shared.downloads import download, latest_result
from pages.shared.header import Header
from pages.shared.navigation import enter_page
from pages.shared.steps import require_analysis
from pages.shared.text import literal
from pages.shared.widgets import switch

enter_page()
Header("Export")
study, analysis = require_analysis()
for_visitor = partial(for_browser, st.context.headers.get("User-Agent", ""))
workspace = session.workspace()


def files() -> dict[str, Callable[[], bytes]]:
    builders = exports(*(latest_result(workspace) or (study, analysis)))
    return {name: partial(for_visitor, build) for name, build in builders.items()}


def build(name: str) -> bytes:
    return files()[name]()


def figures(kind: str) -> bytes:
    return figures_zip((latest_result(workspace) or (study, analysis))[1], kind)


OFFERS = {
    "Report": (REPORT, "Verdicts, figures and methods in one page that opens offline."),
    "Saved analysis": (SAVED_NAME, "Load it on the Upload page to carry on, with no new run."),
    "Excel workbook": (WORKBOOK, "Every table, with a row for each row of your input."),
    "Lists (GMT)": (GENE_LISTS, "The clusters and their cores, for enrichment tools."),
}
for column, (label, (name, about)) in zip(st.columns(4, border=True), OFFERS.items(), strict=True):
    with column:
        download(
            label, partial(build, name), name, type="primary" if name == REPORT else "secondary"
        )
        st.caption(about)
with st.container(horizontal=True, vertical_alignment="center"):
    download("Everything, with CSV files (zip)", lambda: to_zip(files()), "clustagree-results.zip")
    st.caption("For any figure as SVG, point at it and click the camera.")
with st.container(horizontal=True, vertical_alignment="center"):
    try:
        check_can_draw("pdf")
    except InputError as error:
        st.caption(literal(str(error)))
    else:
        kind = switch("figure format", ["PDF", "SVG", "PNG"]).lower()
        download("All figures (zip)", partial(figures, kind), "clustagree-figures.zip")
        st.caption("At a journal's widths, with captions and numbers. Drawing them takes a while.")

with st.expander("A paragraph for your methods section"), st.container(key="prose"):
    st.code(f"{methods_paragraph(analysis)}\n\n{CITATION}", language=None, wrap_lines=True)
with st.expander("The command that repeats this analysis"):
    st.code(for_visitor(partial(repeat_command, analysis)), language=None, wrap_lines=True)
    st.caption("Run it in the folder that holds the files that it names.")
