import streamlit as st

from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.perturb.models import PERTURBATIONS, suitable_models
from clustagree_core.pipeline.settings import MAX_RUNS
from clustagree_core.present.setup import first_look
from clustagree_core.progress import describe_duration
from pages.shared.navigation import enter_page, next_step
from pages.shared.steps import follow_runs, require_study, run_buttons, runs_so_far
from pages.shared.waiting import PATIENCE_SECONDS
from pages.shared.widgets import setting

enter_page()
st.title("Run")
study = require_study()
settings = study.settings
model = study.model
st.write(
    f"Each run {model.summary}, and clusters the copy with {study.reference_choice.title}. "
    f"Together the runs show how far {model.cause} would move the clusters."
)

runs, strength, _ = st.columns(3)
with strength:
    if "sigma" in model.strength:
        quick = study.seconds_to_cluster(settings.reference) <= PATIENCE_SECONDS
        source = "estimated" if study.prepared.noise is None else "from replicates"
        setting(
            st.number_input,
            "Noise level",
            study,
            "sigma",
            min_value=0.0,
            step=0.05,
            format="%.3f",
            clearable=True,
            placeholder=f"{study.estimated_sigma:.3f} ({source})" if quick else source,
            help="The deviation of the added noise. Leave it empty to use the estimate from your "
            "data. More noise makes agreement easier to reach.",
        )
    elif "hidden" in model.strength:
        limits = {"min_value": 0.01, "max_value": 0.5, "format": "percent"}
        setting(st.slider, "Share of values hidden", study, "hidden", **limits)
with runs:
    setting(
        st.number_input,
        "Runs",
        study,
        "runs",
        min_value=1,
        max_value=MAX_RUNS,
        step=1000,
        help="1,000 give a first look; the paper used 10,000. Raise it later to add more.",
    )
with st.expander("Expert settings"), st.container(horizontal=True):
    setting(
        st.number_input,
        "Seed",
        study,
        "seed",
        min_value=0,
        help="One seed always gives one result.",
    )
    setting(
        st.selectbox,
        "How copies are made",
        study,
        "perturbation",
        options=["auto", *(each.name for each in suitable_models(study.prepared))],
        format_func=lambda name: "Automatic" if name == "auto" else PERTURBATIONS[name].title,
        help="Automatic takes the one that is most like a real repeat. Noise is the paper's.",
    )
    if study.reference_choice.method.cluster_copies:
        setting(
            st.number_input,
            "K-means starts in each run",
            study,
            "starts",
            min_value=1,
            help="With one start, as in the paper, the luck of the start counts as noise too.",
        )

if follow_runs(study):
    st.caption("You can change page or refresh. The run goes on, and Stop keeps what is finished.")
    st.stop()

done = len(study.runs)
if done == settings.runs:
    st.success(f"All {done:,} runs are finished.")
elif done:
    st.info(f"{done:,} of {settings.runs:,} runs are finished and kept.")
with st.container(horizontal=True, vertical_alignment="center"):
    if done < settings.runs:
        run_buttons(study, f"Add {settings.runs - done:,} runs" if done else "Start")
        if not first_look(study):
            st.caption(f"This takes {describe_duration(study.seconds_left)}.", width="content")
    if done >= fewest_runs(settings.alpha):
        next_step("agreement", "See the verdict")
runs_so_far(study)
