"""The verdicts, one box each."""

import streamlit as st

from clustagree_core.judge.separation import NOT_SEPARATE
from clustagree_core.judge.verdict import AGREE, DISAGREE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present import sentences
from clustagree_core.present.batches import batch_sentence
from clustagree_core.present.separation import separation_sentence
from pages.shared.text import literal


def show_separation(analysis: Analysis) -> None:
    """Genes often shade into each other, so only for samples is that a warning."""
    if followed := batch_sentence(analysis):
        st.warning(f"**{literal(followed)}**")
    told = literal(separation_sentence(analysis))
    if not analysis.structure.present:
        st.error(told)
    elif analysis.prepared.items == "samples" and NOT_SEPARATE in analysis.separation.words:
        st.warning(f"**{told}**")
    else:
        st.markdown(f"**{told}**")


def show_verdicts(analysis: Analysis) -> None:
    if cautions := sentences.method_cautions(analysis):
        st.warning(literal(cautions))
    show_separation(analysis)
    for name, verdict in analysis.verdicts.items():
        say = {AGREE: st.success, DISAGREE: st.warning}.get(verdict.word, st.info)
        reason = (
            f"{sentences.verdict_reason(analysis, name)} {sentences.apart_sentence(analysis, name)}"
        )
        say(
            f"{literal(sentences.match_sentence(analysis, name))} "
            f"**{verdict.word.capitalize()}:** {literal(reason)}  \n"
            f":small[{sentences.verdict_figures(analysis, name)}]"
        )
    if loose := sentences.loose_sentence(analysis):
        st.markdown(loose)
    for name, reason in analysis.failed.items():
        st.error(literal(f"{name} could not be compared. {reason}"))
