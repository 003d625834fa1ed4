"""Numbers, as they are written, never contradict what is said about them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from clustagree_core._support.rounding import rounded
from clustagree_core.export.paragraph import methods_paragraph
from clustagree_core.present import item, sentences, tables
from clustagree_core.present.figures.histograms import global_histogram
from clustagree_core.present.figures.studies import verdict_matrix


@pytest.mark.parametrize(
    ("values", "options", "texts"),
    [
        ((0.25, 0.3124), {}, ["0.250", "0.312"]),
        ((0.31199, 0.31201), {}, ["0.31199", "0.31201"]),
        ((0.3, 0.1 + 0.2), {}, ["0.300", "0.300"]),
        ((0.7496,), {"like": ".0%", "limits": [0.75]}, ["74.96%"]),
        ((0.75,), {"like": ".0%", "limits": [0.75]}, ["75%"]),
        ((501 / 10_001,), {"like": ".2g", "limits": [0.05]}, ["0.0501"]),
        ((500 / 10_001,), {"like": ".2g", "limits": [0.05]}, ["0.049995"]),
        ((0.0125,), {"like": ".2g", "limits": [0.0125]}, ["0.0125"]),
    ],
)
def test_as_many_digits_as_it_takes_and_no_more(values, options, texts):
    assert rounded(*values, **options) == texts


def test_a_narrow_verdict_reads_the_same_way_everywhere(analysis):
    narrow, verdict = replace(analysis), analysis.verdicts["pam"]
    agreement = replace(verdict.comparison.agreement, overall=0.3118)
    comparison = replace(verdict.comparison, agreement=agreement, p_value=0.0496)
    vars(narrow)["verdicts"] = analysis.verdicts | {
        "pam": replace(verdict, comparison=comparison, threshold=0.3121, word="disagree")
    }
    told = sentences.verdict_figures(narrow, "pam")
    assert "0.3118 against a threshold of 0.3121 (p = 0.0496)" in told
    assert "agreement 0.3118, threshold 0.3121: disagree" in methods_paragraph(narrow)
    legend = [trace.name for trace in global_histogram(narrow, ["pam"]).data]
    assert legend[1:] == ["threshold 0.3121", "PAM 0.3118"]
    table = tables.written_verdicts(tables.comparison_table(narrow), 0.05)
    assert table.loc[0, ["Agreement", "Threshold", "p"]].tolist() == ["0.3118", "0.3121", "0.0496"]
    row = narrow.summary["comparisons"]["pam"] | {"reference": "a", "compared": "b"}
    assert "0.3118 &lt; 0.3121" in verdict_matrix(pd.DataFrame([row])).data[0].text[0][1]


def test_a_narrow_flag_is_written_below_its_threshold(analysis):
    narrow, verdict = replace(analysis), analysis.verdicts["pam"]
    thresholds = verdict.comparison.agreement.local + 1e-5
    flags = np.full(analysis.n_items, "moved", object)
    vars(narrow)["verdicts"] = {"pam": replace(verdict, local_thresholds=thresholds, flags=flags)}
    for at in range(analysis.n_items):
        told = item.flag_reasons(narrow, at)[0]
        own, limit = re.search(r"agreement (\S+), below the threshold of (\S+)", told).groups()
        assert float(own) < float(limit)


def test_a_stability_just_short_of_core_is_written_so(analysis):
    baseline = replace(analysis.baseline, stability=np.full(analysis.n_items, 0.7996))
    narrow = replace(analysis, scores=replace(analysis.scores, baseline=baseline))
    assert re.search(r"in 79\.96% of runs.*is below 80%", item.item_sentence(narrow, 0))
    table = tables.written_stability(tables.item_table(narrow, np.arange(1)))
    assert table.loc[0, ["Status", "Stability"]].tolist() == ["borderline", "79.96%"]
