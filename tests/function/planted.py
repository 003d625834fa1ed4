"""Three clear clusters of twenty genes, g0 to g59, and gene sets to go with them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clustagree_core.api import open_study
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.present.enrichment import describe_functions
from clustagree_core.progress import Progress
from clustagree_core.read.gene_sets.reader import GeneSets


def genes(*span, prefix="g"):
    return tuple(f"{prefix}{number}" for number in range(*span))


SETS = {
    "early work": (*genes(15), "g59", "elsewhere"),
    "late work": genes(40, 58),
    "housekeeping": genes(0, 15, 3) + genes(20, 40),
    "nucleus (GO:0005634)": genes(17),
    "biological_process": genes(16, 19),
    "absent": ("nowhere",),
}


def table(ids=None, **annotations):
    peaks = np.repeat(np.kron(np.eye(3), np.ones(4)), 20, axis=0)
    values = peaks + np.random.default_rng(0).normal(0, 0.05, peaks.shape)
    index = pd.Index(ids or genes(60), name="gene")
    return pd.DataFrame(values, index, [f"{hour}h" for hour in range(12)]).assign(**annotations)


def study_of(frame=None, sets=SETS, **options):
    frame = table() if frame is None else frame
    study = open_study(frame, **{"k": 3, "runs": 40, "scale": "log", "workers": 1} | options)
    study = replace(study, inputs=study.inputs.with_part("gene_sets", sets and GeneSets(sets)))
    study.run(Progress())
    return study


def sentences_of(analysis):
    return describe_functions(analysis, find_functions(analysis))


def functions_of(*arguments, **options):
    return find_functions(study_of(*arguments, **options).analysis())
