"""Keeping users' text as text."""

import re
from collections.abc import Iterable

import streamlit as st

_FLAG = re.compile(r" \(--[a-z][^()]*\)")  # messages name the control, and then the command's flag


def literal(text: object) -> str:
    """For anything that Streamlit renders as Markdown, which would even fetch images.

    Only a code span is inert: one on a single line, fenced by more backticks than it holds.
    """
    line = " ".join(_FLAG.sub("", str(text)).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if line else ""


def bullets(lines: Iterable[str], *, quiet: bool = False) -> None:
    (st.caption if quiet else st.markdown)("\n".join(f"- {literal(line)}" for line in lines))
