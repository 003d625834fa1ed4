import streamlit as st

from clustagree_core.export.tables import to_csv
from clustagree_core.interpret.listed import find_listed
from clustagree_core.present import sentences
from clustagree_core.present.figures.histograms import mean_local_agreement
from clustagree_core.present.lists import found_sentence, missed_sentence
from pages.shared.item_view import pick_item, show_item, show_list
from pages.shared.navigation import enter_page, next_step
from pages.shared.screening import forget_list, screen_controls
from pages.shared.steps import require_analysis
from pages.shared.text import bullets, literal
from pages.shared.verdicts import show_separation
from pages.shared.widgets import alpha_control, chart, download, glossary

enter_page()
heading = st.empty()
heading.title("Genes")
study, analysis = require_analysis()
items = analysis.prepared.items
heading.title(items.capitalize())

ambiguous = literal(sentences.ambiguous_sentence(analysis))
st.markdown(f"**{sentences.status_sentence(analysis)}** {ambiguous}")
if not analysis.can_have_core.all():
    show_separation(analysis)
moves = [sentences.moved_sentence(analysis, names) for names in analysis.on_equal_items()]
st.caption(literal(" ".join([sentences.promise_sentence(analysis), *moves])))

with st.container(horizontal=True, vertical_alignment="bottom"):
    screen = screen_controls(analysis)
    glossary(sentences.status_meanings(items))
chosen = screen.select(analysis)
if screen.text.strip() and not len(chosen):
    st.markdown(literal(missed_sentence(find_listed(analysis, screen.text))))
if screen.pasted.strip():
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(literal(found_sentence(analysis, find_listed(analysis, screen.pasted))))
        st.button("Clear the list", icon=":material/close:", on_click=forget_list)
listing, detail = st.columns([5, 4], gap="medium")
with listing:
    ticked = pick_item(analysis, chosen, "items")
    with st.container(horizontal=True):
        download("This list", lambda: to_csv(analysis.analysed_items.iloc[chosen]), "selected.csv")
        download(f"All {items} (CSV)", lambda: to_csv(analysis.items), "items.csv")
if ticked is None and screen.pasted.strip() and len(chosen) > 1:
    with detail:
        show_list(analysis, chosen)
elif len(chosen):
    with detail:
        show_item(analysis, int(chosen[0]) if ticked is None else ticked)

st.subheader(f"All {items}", anchor=False)
for names in analysis.on_equal_items():
    bullets(f"{analysis.compared[n].title}: {sentences.flag_sentence(analysis, n)}" for n in names)
    st.caption(sentences.noise_flag_sentence(analysis, names[0]))
alpha_control(study)
chart(mean_local_agreement(analysis), "mean local")
st.caption(sentences.local_legend(analysis))

next_step("clusters", "See the clusters")
