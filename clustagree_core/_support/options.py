"""Declaring an option once. Its checks, flag, widget, documentation and cache key all follow."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from types import NoneType
from typing import Any, Literal, Union, cast, get_args, get_origin

import numpy as np

from clustagree_core.errors import InputError

# The first stage whose result an option can change. Later stages are keyed on earlier ones.
Stage = Literal["read", "prepare", "cluster", "run", "score", "report", "none"]
AUTO = "auto"


@dataclass(frozen=True, kw_only=True)
class Option:
    default: Any
    meaning: str
    stage: Stage
    within: tuple[float, float] = (-math.inf, math.inf)
    convert: Callable[[Any], Any] | None = None  # checks a value, or each of several, in our place
    auto: bool = False  # `auto` is another word for None
    models: tuple[str, ...] = ()  # the only perturbations that use it
    title: str = ""  # of its widget
    tip: str = ""  # the widget's help, where `meaning` is too terse
    panel: str = ""  # the part of a page that shows it, unless a page places it itself
    step: float | None = None
    flag: Mapping[str, Any] = field(default_factory=dict)  # further settings for argparse
    types: str = ""  # for the API's documentation, where `kind` says too little
    # These come from the field's name and annotation.
    name: str = ""
    kind: type = str  # `tuple` for an option that can be repeated
    choices: tuple[str, ...] = ()

    def applies_to(self, model: str) -> bool:
        return not self.models or model in self.models

    def checked(self, value: Any) -> Any:
        """The value in its one spelling, because settings are cache keys."""
        if self.default is None and (value is None or (self.auto and str(value) == AUTO)):
            return None
        if self.kind is tuple:
            several = isinstance(value, Sequence | np.ndarray | set) and not isinstance(value, str)
            values = value if several else () if value is None else [value]
            return tuple(map(self.convert or str, values))
        if self.convert:
            return self.convert(value)
        valid, wanted = self._judge(value)
        if not valid:
            meaning = self.meaning.partition(" (default")[0]
            raise InputError(
                f"The setting {self.name} ({meaning}) must be {wanted}, not {value!r}."
            )
        return self.kind(value)

    def _judge(self, value: Any) -> tuple[bool, str]:
        if self.kind is bool:
            return isinstance(value, bool | np.bool_), "True or False"
        if self.kind is str:
            valid = value in self.choices if self.choices else isinstance(value, str)
            return valid, " or ".join(self.choices) or "text"
        low, high = self.within
        wanted = "a whole number" if self.kind is int else "a number"
        wanted += f" from {low:,.10g}" if math.isfinite(low) else ""
        wanted += f" to {high:,.10g}" if math.isfinite(high) else ""
        is_number = isinstance(value, Integral if self.kind is int else Real)
        return is_number and math.isfinite(value) and low <= value <= high, wanted


def option(default: Any, meaning: str, stage: Stage, **more: Any) -> Any:
    """A dataclass field that is an option. `more` are the other fields of `Option`."""
    declared = Option(default=default, meaning=meaning, stage=stage, **more)
    return field(default=default, metadata={"option": declared})


def declared(options: type) -> dict[str, Option]:
    """The options of a dataclass, by name."""
    return _declared(cast(Hashable, options))


@cache
def _declared(options: Any) -> dict[str, Option]:
    return {
        each.name: replace(each.metadata["option"], name=each.name, **_from_annotation(each.type))
        for each in fields(options)
    }


def flag_of(name: str, value: object = True) -> str:
    """The command's spelling of an option, or of its being off."""
    flag = name.replace("_", "-")
    if value is not False:
        return f"--{flag}"
    return "--unordered" if name == "ordered" else f"--no-{flag}"


def _from_annotation(hint: Any) -> dict[str, Any]:
    """Of a union, the first member counts."""
    if get_origin(hint) is Union:
        hint = next(member for member in get_args(hint) if member is not NoneType)
    if get_origin(hint) is Literal:
        return {"choices": get_args(hint)}
    if get_origin(hint) is Sequence:
        return {"kind": tuple}
    return {"kind": hint if hint in (int, float, bool) else str}
