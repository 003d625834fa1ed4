"""All that follows from an option's one declaration."""

import inspect
from dataclasses import dataclass

import numpy as np
import pytest

from clustagree_core import assess, choose_k, open_study
from clustagree_core._support.options import declared, flag_of, option
from clustagree_core.cli.parser import parse
from clustagree_core.pipeline import keys
from clustagree_core.pipeline.keywords import Keywords
from clustagree_core.pipeline.settings import Settings
from tests.core.datasets import replicated, waves
from tests.dashboard.test_pages import EXAMPLES, REGISTRY, visit, workspace_with

OPTIONS = declared(Settings)
TABLE = 2 ** (replicated(waves(60, 6, 3, noise=0.8)[0], 0.4) + 8)
TABLE.iloc[3, :3] = np.nan
TABLE = TABLE.rename(index={"g1": "g0"}).assign(known=["a", "b", "c"] * 20)
OTHER = {
    "k": 4,
    "reference": "ward",
    "compare": "ward",
    "unassigned": "a",
    "weights": "equal",
    "names": "1=first",
    "perturbation": "resample",
    "floor": 200,
    "ceiling": 400,
    "min_fold": 8,
    "min_range": 700,
    "top": 30,
    "runs": 45,
    "order": "3,1,2",
    "highlight": "g2",
    "ordered": False,
    "scale": "log",
}


def other_value(each):
    if each.name in OTHER:
        return OTHER[each.name]
    if each.choices:
        return each.choices[1]
    if each.kind is bool:
        return not each.default
    return each.default + 20 if each.kind is int else (each.default or 1) / 2


def finished(study):
    study.run()
    result = study.analysis()
    return result.items.to_csv(), result.summary, result.runs.tolist()


@pytest.mark.parametrize("name", OPTIONS)
def test_no_option_is_answered_from_the_cache_of_another_value(name):
    each = OPTIONS[name]
    base = {"k": 3, "runs": 39, "perturbation": (each.models or ["auto"])[0], "labels": "known"}
    base |= {"labels": None} if name == "items" else {}
    change = {name: other_value(each)}
    study = open_study(TABLE, **base)
    finished(study)
    changed = study.changed(**change)
    assert changed.key != study.key
    assert finished(changed) == finished(open_study(TABLE, **base | change))


def test_a_new_option_reaches_the_key_of_its_stage():
    @dataclass(frozen=True, kw_only=True)
    class Longer(Settings):
        trim: float = option(0.0, "share to trim", "prepare", within=(0, 1))

    inputs = open_study(TABLE, 3).inputs
    assert keys.of_prepared(inputs, Longer(trim=0.1)) != keys.of_prepared(inputs, Longer())
    with pytest.raises(ValueError, match=r"trim .* from 0 to 1"):
        Longer(trim=2)


@pytest.mark.parametrize("name", OPTIONS)
def test_every_option_has_a_flag(name):
    value = other_value(OPTIONS[name])
    flag = flag_of(name, value) + ("" if isinstance(value, bool) else f"={value}")
    parsed = parse(["assess", "table.csv", "--out=x", flag])[name]
    assert Settings(**{name: parsed}) == Settings(**{name: value})


@pytest.mark.parametrize("function", [assess, choose_k, open_study])
def test_every_option_is_an_explicit_and_documented_keyword(function):
    parameters = inspect.signature(function).parameters
    assert list(parameters)[:2] == ["data", "k"]
    assert not any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    for name, each in declared(Keywords).items():
        assert parameters[name].default == each.default
        assert f"\n{name} : " in function.__doc__
    assert parameters["items"].annotation.__args__ == ("genes", "samples")


@pytest.mark.parametrize("end", [0, 1])
def test_the_pages_take_the_limits_of_every_option(end):
    token = workspace_with(EXAMPLES[1], run=False)
    workspace = REGISTRY.find(token)
    for model in ("missing", "noise"):
        names = ("hidden", "sigma", "sigma_factor", "starts", "seed", "fdr", "max_missing", "share")
        workspace.change(perturbation=model, **{name: OPTIONS[name].within[end] for name in names})
        assert all(visit(page, token).number_input for page in ("run.py", "data.py"))
