from functools import partial

import streamlit as st

from clustagree_core.present import sentences
from clustagree_core.present.figures.histograms import global_histogram
from clustagree_core.present.figures.studies import perturbation_heatmaps, threshold_curve
from clustagree_core.studies.simulation import DATA_SETS, SECONDS_EACH, Experiment, simulation_study
from pages.shared import session
from pages.shared.header import Header
from pages.shared.navigation import enter_page, next_step
from pages.shared.verdicts import show_verdicts
from pages.shared.waiting import computed
from pages.shared.widgets import chart, remembered

enter_page()
workspace = session.workspace()
header = Header("Simulation")
st.write("See the method at work on 443 made-up genes that follow nine known patterns.")

noise, times, seed = st.columns(3, gap="large")
experiment = Experiment(
    remembered(
        noise.slider,
        "Noise in the data (log2)",
        min_value=0.05,
        max_value=1.5,
        value=Experiment.noise,
        step=0.05,
    ),
    remembered(times.slider, "Time points", min_value=5, max_value=24, value=Experiment.n_times),
    remembered(seed.number_input, "Seed", min_value=0, max_value=2**32 - 1, value=Experiment.seed),
)
with st.spinner("Simulating"):
    study = workspace.cache.get("simulated", repr(experiment), partial(experiment.finished, 1000))
    analysis = study.analysis()

with header.actions:
    explore = partial(workspace.run_example, study.inputs, study.settings)
    next_step("agreement", "Explore this data set on the other pages", primary=False, first=explore)
show_verdicts(analysis)
for column, (title, figure) in zip(
    st.columns(3), perturbation_heatmaps(study).items(), strict=True
):
    with column:
        st.markdown(f"**{title}**")
        chart(figure, title)
st.caption("Rows are genes. The copy has the same patterns, only fainter; the difference has none.")
chart(global_histogram(analysis, list(analysis.compared)), "simulated histogram")
st.caption(sentences.global_legend(analysis))

st.subheader("Over many data sets", anchor=False)
repeat = partial(simulation_study, experiment, workspace.workers)
estimate = SECONDS_EACH * DATA_SETS
if found := computed("simulation", repr(experiment), repeat, estimate, f"Simulate {DATA_SETS}"):
    st.markdown(" ".join(found.sentences))
    curves = {"noise": "Noise in the data", "n_times": "Time points"}
    for column, (what, title) in zip(st.columns(2), curves.items(), strict=True):
        with column:
            chart(threshold_curve(found.varying(what), what, title), what)
