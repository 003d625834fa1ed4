"""Intensities from a mass spectrometer, among which a zero means "not measured"."""

import re
from collections.abc import Sequence

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core._support.wording import words_of

_MEASURE = re.compile(
    r"intensity|lfq|ibaq|\b(pg|pep|eg|fg) (total )?quantity|^area$"
    r"|\bpeak (area|height)|\b(mzx?ml|wiff)\b"
)
_FEATURE = re.compile(r"\b(protein|peptide|pg|metabolite|compound|lipid|m z|mz)s?\b")
_UNIPROT = re.compile(r"(sp|tr)\||[OPQ]\d[A-Z\d]{3}\d\b|A0A\w{7}\b")
_COUNTS = re.compile(r"count|spectr(a|al|um)\b|peptides|psm")


def are_intensities(
    id_heading: str, ids: Sequence[str], columns: Sequence[str], values: Floats
) -> bool:
    """By what all the columns are called, by what the rows are, or by how far zeros stand apart."""
    some = values[:: max(1, values.size // 200_000)]
    positive, names = some[some > 0], list(map(words_of, columns[:50]))
    if not len(positive) or (some < 0).any() or all(map(_COUNTS.search, names)):
        return False
    # Counts and values derived from them go smoothly down to zero.
    lowest, whole = np.quantile(positive, 0.01), not (positive % 1).any()
    if all(map(_MEASURE.search, names)) and (lowest > 3 or not whole):
        return True
    proteins = np.mean([bool(_UNIPROT.match(name)) for name in ids[:200]]) > 0.5
    if proteins or _FEATURE.search(words_of(id_heading)):
        return bool(lowest >= (30 if whole else 5))
    return bool(lowest >= (1000 if whole else 10) and (some == 0).any())
