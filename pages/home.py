import streamlit as st

from clustagree_core.server.examples import EXAMPLES
from pages.shared.navigation import enter_page, link, next_step
from pages.shared.recent import recent_analyses
from pages.shared.steps import example_button

enter_page()

st.title("Do your clusterings really disagree?")
st.markdown(
    "Two methods rarely cut expression data into the same clusters. ClustAgree tells you whether "
    "they differ by **more than measurement noise would cause anyway**, and which genes to "
    "distrust."
)
with st.container(horizontal=True, vertical_alignment="center"):
    example_button(EXAMPLES[0], "Show me an example")
    next_step("data", "Load my data", primary=False)
    link("simulation", "See how it works, on simulated data")

recent_analyses()

STEPS = {
    "1. Cluster": "One method is the reference. Other methods, or classes that you already have, "
    "are compared with it.",
    "2. Repeat": "Thousands of copies of your data differ from it as a repeat might, and the "
    "reference clusters each one again.",
    "3. Judge": "A method agrees if it is no further from the reference than those copies are. "
    "The same test is made for every gene.",
}
for column, (title, text) in zip(st.columns(3, border=True), STEPS.items(), strict=True):
    column.subheader(title, anchor=False)
    column.write(text)

st.subheader("Try it on", anchor=False)
for column, example in zip(st.columns(len(EXAMPLES)), EXAMPLES, strict=True):
    with column:
        example_button(example, example.title, primary=False)
        st.caption(example.description)

st.caption(
    "Your data stays on the computer that runs ClustAgree. The method is from Liu, Lee, Casella "
    "and Peter (2008), *Assessing agreement of clustering methods with gene expression microarray "
    "data*."
)
