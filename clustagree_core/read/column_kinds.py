"""A heading's words."""

import re


def words_of(heading: str) -> str:
    """`log2 fold change` for `log2FoldChange`, and `adj p val` for `adj.P.Val`."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z]|ID\b)", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
