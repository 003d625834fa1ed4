"""Studies of generated data."""

from clustagree_core.api import open_study
from clustagree_core.progress import Progress
from clustagree_core.studies.sweep import sweep
from tests.core.datasets import frame


def study_of(values, k=2, **options):
    return open_study(frame(values), k=k, **{"scale": "log"} | options)


def swept(values, setting="k", tried=None, **options):
    return sweep(study_of(values, **options), Progress(), setting, tried)
