"""Every option of a question, gathered for the API's signatures and the command's flags."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate

from clustagree_core._support.options import declared, option
from clustagree_core.pipeline.settings import Settings
from clustagree_core.read.reading import Reading

_KINDS = {int: "int", float: "float", bool: "bool", str: "str", tuple: "list"}


@dataclass(frozen=True, kw_only=True)
class Keywords(Reading, Settings):
    k: int | None = field(default=None, kw_only=False, metadata={"option": declared(Settings)["k"]})
    workers: int | None = option(None, "cores to use (default: all)", "none")
    scheduler: str | None = option(
        None, "send the runs to this Dask scheduler", "none", flag={"metavar": "ADDRESS"}
    )
    fresh: bool = option(False, "of a saved analysis: compute it all again", "none")


@dataclass(frozen=True, kw_only=True)
class SweepKeywords(Keywords):
    sweep: str = option(
        "k", "what to vary: k, or a setting such as neighbors", "none", flag={"metavar": "SETTING"}
    )
    values: Sequence[float] | None = option(
        None,
        "the values to try",
        "none",
        flag={"metavar": "X", "nargs": "+", "action": "extend", "type": float},
    )


def takes[**Parameters, Result](
    keywords: Callable[Parameters, object],
) -> Callable[[Callable[..., Result]], Callable[Concatenate[Any, Parameters], Result]]:
    """Give `function(data, k, **options)` the fields of `keywords` as its explicit parameters.

    Type checkers, `help` and editors then show each one, and its docstring lists them at
    `{options}`. The function still gets only those that the caller gave.
    """

    def describe(function: Callable[..., Result]) -> Callable[..., Result]:
        own = inspect.signature(function)
        parameters = [own.parameters["data"], *inspect.signature(keywords).parameters.values()]
        function.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
        text = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = text.replace("{options}", _documented(keywords))
        return function

    return describe


def _documented(keywords: Any) -> str:
    lines = []
    for name, each in sorted(declared(keywords).items(), key=lambda pair: pair[0] != "k"):
        kind = f"{{{', '.join(map(repr, each.choices))}}}" if each.choices else _KINDS[each.kind]
        default = "optional" if each.default in (None, ()) else f"default {each.default!r}"
        meaning = f"{each.meaning[0].upper()}{each.meaning[1:]}."
        lines += [f"{name} : {each.types or kind}, {default}", textwrap.indent(meaning, "    ")]
    return "\n".join(lines)
