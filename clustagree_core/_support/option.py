"""Declaring an option once, for validation, the command's help and the exported command."""

import math
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from clustagree_core.errors import InputError


def option(
    default: Any,
    kind: type,
    help: str,
    *,
    within: tuple[float, float] = (-math.inf, math.inf),
    choices: tuple[str, ...] = (),
) -> Any:
    metadata = {"kind": kind, "help": help, "within": within, "choices": choices}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class Options:
    def __post_init__(self) -> None:
        for declared in self.declared():
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                # One spelling for each value, because settings are cache keys.
                object.__setattr__(self, declared.name, _checked(declared, value))

    @classmethod
    def declared(cls) -> list[Field[Any]]:
        return [declared for declared in fields(cls) if declared.metadata]

    def options(self) -> dict[str, Any]:
        return {declared.name: getattr(self, declared.name) for declared in self.declared()}


def flag_of(name: str, value: object = True) -> str:
    """The command's spelling of an option, or of its being off."""
    flag = name.replace("_", "-")
    if value is not False:
        return f"--{flag}"
    return "--unordered" if name == "ordered" else f"--no-{flag}"


def _checked(declared: Field[Any], value: Any) -> Any:
    kind, choices = declared.metadata["kind"], declared.metadata["choices"]
    low, high = declared.metadata["within"]
    if kind is tuple:
        return (str(value),) if isinstance(value, str | int) else tuple(map(str, value or ()))
    if kind is str and isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    if kind in (int, float):
        is_number = isinstance(value, Integral if kind is int else Real)
        valid = is_number and math.isfinite(value) and low <= value <= high
        wanted = "a whole number" if kind is int else "a number"
        wanted += f" from {low:,.10g}" if math.isfinite(low) else ""
        wanted += f" to {high:,.10g}" if math.isfinite(high) else ""
    elif kind is bool:
        valid, wanted = isinstance(value, bool | np.bool_), "True or False"
    else:
        valid = value in choices if choices else isinstance(value, str)
        wanted = " or ".join(choices) or "text"
    if not valid:
        name, meaning = declared.name, declared.metadata["help"].partition(" (default")[0]
        raise InputError(f"The setting {name} ({meaning}) must be {wanted}, not {value!r}.")
    return kind(value)
