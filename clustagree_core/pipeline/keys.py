"""Cache keys. Each hashes the key of the stage before it, and the options declared for its own."""

from clustagree_core._support.arrays import Ints
from clustagree_core._support.hashing import fingerprint
from clustagree_core.methods.base import MethodChoice
from clustagree_core.pipeline.settings import Settings
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.read.inputs import Inputs


def of_prepared(inputs: Inputs, settings: Settings) -> str:
    return fingerprint(inputs.key, settings.of_stage("prepare"))


def of_structure(prepared: Prepared, settings: Settings) -> str:
    return fingerprint(prepared.key, settings.seed)


def of_labels(prepared: Prepared, settings: Settings, choice: MethodChoice, k: int | None) -> str:
    options = settings.of_stage("cluster") | {"k": None if choice.chooses_k else k}
    return fingerprint(prepared.key, choice, options)


def of_runs(reference_key: str, settings: Settings, choice: MethodChoice, model: str) -> str:
    """What `auto` and another spelling of the method come to is what counts."""
    options = settings.of_stage("run", model) | {"reference": choice, "perturbation": model}
    if not choice.method.uses_starts:
        del options["starts"]
    return fingerprint(reference_key, options)


def of_scores(runs_key: str, settings: Settings, n_runs: int, *others: Ints) -> str:
    return fingerprint(runs_key, settings.of_stage("score"), n_runs, *others)


def of_study(inputs: Inputs, settings: Settings) -> str:
    return fingerprint(inputs.key, inputs.annotations_key, settings)
