"""The verdicts, one box each."""

import streamlit as st

from clustagree_core.explain import sentences
from clustagree_core.judge.verdict import AGREE, DISAGREE
from clustagree_core.result import Analysis
from pages.shared.text import literal


def show_verdicts(analysis: Analysis) -> None:
    if not analysis.structure.present:
        st.error(sentences.structure_sentence(analysis))
    for name, verdict in analysis.verdicts.items():
        say = {AGREE: st.success, DISAGREE: st.warning}.get(verdict.word, st.info)
        told = [
            sentences.verdict_sentence(analysis, name),
            sentences.apart_sentence(analysis, name),
        ]
        say(
            f"**{verdict.word.capitalize()}.** {literal(' '.join(told))}  \n"
            f":small[{sentences.verdict_figures(analysis, name)}]"
        )
    if loose := sentences.loose_sentence(analysis):
        st.markdown(loose)
    for name, reason in analysis.failed.items():
        st.error(literal(f"{name} could not be compared. {reason}"))
