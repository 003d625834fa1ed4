import numpy as np
import streamlit as st

from clustagree_core.judge.thresholds import fewest_runs
from clustagree_core.perturb.models import NOISE, suitable_models
from clustagree_core.pipeline.estimates import seconds_left, seconds_to_cluster
from clustagree_core.present.setup import first_look
from clustagree_core.progress import describe_duration
from pages.shared.header import Header
from pages.shared.navigation import enter_page
from pages.shared.steps import follow_runs, require_study, run_buttons, runs_so_far
from pages.shared.waiting import PATIENCE_SECONDS
from pages.shared.widgets import WIDTH, choice, panel, setting

enter_page()
header = Header("Run")
study = require_study()
settings = study.settings
model = study.model
st.write(
    f"Each run {model.summary}, and clusters the copy with {study.reference_choice.title}. "
    f"Together the runs show how far {model.cause} would move the clusters."
)

with st.container(horizontal=True):
    panel(study, "run", model.name)
    if model == NOISE:
        quick = seconds_to_cluster(study, settings.reference) <= PATIENCE_SECONDS
        source = "estimated" if study.prepared.noise is None else "from replicates"
        level = f"{np.mean(study.noise_level):.3f} ({source})" if quick else source
        setting(study, "sigma", placeholder=level, width=WIDTH)
with st.expander("Expert settings"), st.container(horizontal=True):
    models = {each.name: each.title for each in suitable_models(study.prepared)}
    choice(study, "perturbation", {"auto": "Automatic"} | models, width=260)
    panel(study, "expert", model.name)
    if study.reference_choice.method.uses_starts:
        setting(study, "starts", width=WIDTH)

if follow_runs(study):
    st.caption("You can change page or refresh. The run goes on, and Stop keeps what is finished.")
    st.stop()

done, wanted = len(study.runs), study.wanted_runs
if done == wanted:
    st.success(f"All {done:,} runs are finished.")
elif done:
    st.info(f"{done:,} of {wanted:,} runs are finished and kept.")
enough = done >= fewest_runs(settings.alpha)
if done < wanted:
    with header.actions:
        if not first_look(study):
            st.caption(f"This takes {describe_duration(seconds_left(study))}.", width="content")
        run_buttons(study, f"Add {wanted - done:,} runs" if done else "Start", primary=not enough)
if enough:
    header.lead_to("agreement", "See the verdict")
runs_so_far(study)
