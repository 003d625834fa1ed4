import streamlit as st

from clustagree_core.present import sentences
from pages.shared import session
from pages.shared.header import Header
from pages.shared.navigation import enter_page
from pages.shared.steps import require_analysis
from pages.shared.text import literal
from pages.shared.verdicts import show_separation
from pages.views.flagged_items import show_flagged_items
from pages.views.local_agreement import show_local_agreement

enter_page()
header = Header(f"Flagged {session.items()}")
study, analysis = require_analysis()
view = header.choose_view("genes", ["List", "Overview"])
header.lead_to("clusters", "See the clusters")

ambiguous = literal(sentences.ambiguous_sentence(analysis))
st.markdown(f"**{sentences.status_sentence(analysis)}** {ambiguous}")
if not analysis.can_have_core.all():
    show_separation(analysis)
moves = [sentences.moved_sentence(analysis, names) for names in analysis.on_equal_items()]
st.caption(literal(" ".join([sentences.promise_sentence(analysis), *moves])))

with header.view_area():
    if view == "List":
        show_flagged_items(analysis)
    else:
        show_local_agreement(study, analysis)
