from functools import partial
from typing import Any

import streamlit as st

from clustagree_core.errors import InputError
from clustagree_core.present.figures.sweep import sweep_panels
from clustagree_core.studies.sweep import sweep, sweep_key, sweep_seconds
from clustagree_core.studies.trials import default_values, largest_k, sweepable
from pages.shared import session, waiting
from pages.shared.choosing import k_control
from pages.shared.navigation import enter_page, next_step
from pages.shared.steps import require_study
from pages.shared.text import literal
from pages.shared.widgets import chart

enter_page()
st.title("Choose K")
study = require_study()
answer, onward, panels = (
    st.container(),
    st.container(horizontal=True, vertical_alignment="bottom"),
    st.container(),
)

with st.expander("Try another range or setting"):
    parameters = sweepable(study.reference_choice).values()
    titles = {"k": "Number of clusters (K)"} | {each.name: each.title for each in parameters}
    setting = st.selectbox(
        "Setting to vary",
        list(titles),
        format_func=titles.__getitem__,
        key=f"swept {study.reference_choice.method.name}",
        persist_state="session",
        width=300,
        help="The settings of the reference method, which is chosen on the Methods page.",
    )
    values: list[Any] = default_values(study, setting)
    if setting != "k":
        values = st.multiselect("Values to try", values, values, accept_new_options=True) or values
    elif largest_k(study) > 2:
        largest = st.number_input(
            "Largest K",
            2,
            largest_k(study),
            values[-1],
            key=f"largest K {study.prepared.key}",
            persist_state="session",
            width=300,
        )
        values = list(range(1, largest + 1))

try:
    with answer:
        result = waiting.computed(
            "sweep",
            sweep_key(study, setting, values),
            partial(sweep, study, setting=setting, values=values),
            sweep_seconds(study, setting, values),
            "Compare numbers of clusters" if setting == "k" else "Compare these values",
        )
except InputError as error:  # shown here, so that the way on stays open
    result = None
    answer.error(literal(error))

k = result.suggestion if result and result.suggestion != 1 else None
with onward:
    k_control(study, width=190)
    if k != study.settings.k:
        next_step("methods", f"Go on with K = {study.settings.k}", primary=bool(result) and not k)
    if k:
        adopt = partial(session.workspace().change, k=k)
        next_step("methods", f"Use K = {k}", first=adopt)

if result:
    first, *rest = result.sentences
    if result.suggestion == 1:
        answer.warning(f"**{first}**")
    elif setting == "k" and not k:
        answer.info(
            f"**{first}** That is common. Take as many as you expect or can interpret: the results "
            "will show which of them hold."
        )
    else:
        answer.success(f"**{first}**")
    answer.caption(literal(" ".join(rest)))
    with panels:
        chart(sweep_panels(result), "sweep")
        marked = ["The dashed line is the suggestion."] if result.suggestion else []
        st.caption(" ".join([*marked, *result.notes]))
    with st.expander("The numbers"):
        st.dataframe(result.table, hide_index=True)
