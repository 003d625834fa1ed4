import streamlit as st

from clustagree_core import sentences
from clustagree_core.export.tables import to_csv
from clustagree_core.figures.histograms import mean_local_agreement
from clustagree_core.tables import item_table
from pages.shared.item_view import show_item
from pages.shared.navigation import enter_page
from pages.shared.screening import screen_controls
from pages.shared.steps import require_analysis
from pages.shared.text import bullets
from pages.shared.widgets import alpha_control, chart, download

LISTED = 500

enter_page()
heading = st.empty()
heading.title("Genes")
study, analysis = require_analysis()
items = analysis.prepared.items
heading.title(items.capitalize())

st.markdown(f"**{sentences.status_sentence(analysis)}**")
for names in analysis.on_equal_items():
    bullets(f"{analysis.compared[n].title}: {sentences.flag_sentence(analysis, n)}" for n in names)
    st.caption(sentences.noise_flag_sentence(analysis, names[0]))

with st.container(horizontal=True, vertical_alignment="bottom"):
    screen = screen_controls(analysis)
    alpha_control(study)
chosen = screen.select(analysis)
listed = chosen[:LISTED]
selection = st.dataframe(
    item_table(analysis, listed),
    hide_index=True,
    height=min(250, 38 + 35 * max(1, len(listed))),
    key=f"items {screen} {study.settings} {study.runs_key}",  # a new list starts unselected
    on_select="rerun",
    selection_mode="single-row",
    column_config={
        "Stability": st.column_config.ProgressColumn(
            min_value=0,
            max_value=1,
            format="percent",
            help="The share of noisy copies in which it stays with most of its cluster.",
        ),
        "Mean agreement": st.column_config.NumberColumn(
            format="%.3f", help="Its local agreement, averaged over the noisy copies."
        ),
    },
).selection
with st.container(horizontal=True, vertical_alignment="center"):
    shown = f"The first {LISTED} of " if len(chosen) > LISTED else ""
    st.caption(f"{shown}{len(chosen):,} {items}, most doubtful first. Tick one to see it below.")
    with st.popover("What the words mean"):
        meanings = sentences.status_meanings(items)
        st.markdown("\n".join(f"- **{word}**: {meaning}" for word, meaning in meanings.items()))
    download("This list", lambda: to_csv(analysis.analysed_items.iloc[chosen]), "selected.csv")
    download(f"All {items} (CSV)", lambda: to_csv(analysis.items), "items.csv")

if len(listed):
    show_item(analysis, int(listed[selection.rows[0] if selection.rows else 0]))

st.subheader(f"All {items}", anchor=False)
chart(mean_local_agreement(analysis), "mean local")
st.caption(sentences.local_legend(analysis))
