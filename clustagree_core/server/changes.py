"""What else a change of the study brings with it, and how to name the change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from clustagree_core._support.options import declared
from clustagree_core._support.wording import joined
from clustagree_core.errors import InputError
from clustagree_core.methods import parse_method
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.read.carrying import read_again
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Layout

FIRST_K = 6
_IN_THE_VALUES_UNITS = ("scale", "floor", "ceiling", "min_range", "sigma")
_PARTS = {
    "table": "how the file is read",
    "samples": "the sample sheet",
    "labels": "the classes",
    "block": "the blocks",
    "genes": "the gene list",
    "gene_sets": "the gene sets",
    "descriptions": "the descriptions",
}
_UNTITLED = {
    "items": "what is clustered",
    "reference": "the reference",
    "compare": "the compared methods",
    "names": "the clusters' names",
}


def problem_with(study: Study) -> str | None:
    try:
        study.check()
    except InputError as error:
        return str(error)
    return None


def first_k(inputs: Inputs, items: str) -> int:
    if items == "samples" or len(inputs.design.groups()) == 2:  # genes can only go up or down
        return 2
    return max(2, min(FIRST_K, len(inputs.table.ids) // 3))


def with_settings(study: Study, options: dict[str, Any]) -> Study:
    """A compared method that becomes the reference changes places with it."""
    new = study.changed(**options)
    if "reference" not in options:
        return new
    swapped = (
        study.settings.reference if parse_method(method) == new.reference_choice else method
        for method in new.settings.compared
    )
    return new.changed(compare=tuple(dict.fromkeys(swapped)))


def with_inputs(study: Study, inputs: Inputs) -> Study:
    """A method that was compared only by default stays when classes join it."""
    new = replace(study, inputs=inputs)
    if inputs.labels and not study.inputs.labels and problem_with(study) is None:
        return new.changed(compare=study.compared_methods)
    return new


def with_items(study: Study, items: str, before: Study | None) -> Study:
    """Classes, K and runs are for genes or for samples. `before` last had these items."""
    same_table = before is not None and before.inputs.table.key == study.inputs.table.key
    if before and same_table:
        labels = before.inputs.labels
        options = {name: getattr(before.settings, name) for name in ("k", "perturbation", "runs")}
    else:
        labels, options = (), {"k": first_k(study.inputs, items), "perturbation": "auto"}
    return replace(study, inputs=replace(study.inputs, labels=labels)).changed(
        items=items, **options
    )


def with_layout(study: Study, layout: Layout, earlier: Sequence[Inputs]) -> Study:
    """Settings that are in the units of one sheet's or measure's values do not suit another's."""
    old = study.inputs.table
    new = replace(study, inputs=read_again(study.inputs, layout, study.settings.items, earlier))
    if (new.inputs.table.sheet, new.inputs.table.measure) == (old.sheet, old.measure):
        return new
    return new.changed(**{name: declared(Settings)[name].default for name in _IN_THE_VALUES_UNITS})


def changed_settings(old: Study, new: Study) -> list[str]:
    return [
        _UNTITLED.get(name) or f"'{option.title or name}'"
        for name, option in declared(Settings).items()
        if getattr(old.settings, name) != getattr(new.settings, name)
    ]


def describe(old: Study, new: Study) -> str:
    """Empty when nothing has changed."""
    parts = (
        title
        for part, title in _PARTS.items()
        if (ours := getattr(old.inputs, part)) is not (theirs := getattr(new.inputs, part))
        and not (isinstance(ours, tuple) and ours == theirs)
    )
    changes = [*parts, *changed_settings(old, new)]
    return f"the change to {joined(changes, most=3)}" if changes else ""
