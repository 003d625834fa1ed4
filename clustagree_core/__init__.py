"""Judge whether two clusterings differ by more than a repeat of the experiment would."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clustagree_core.errors import InputError, InputWarning

if TYPE_CHECKING:
    from clustagree_core.agreement.pairwise import compare
    from clustagree_core.api import assess, choose_k, open_study, predict
    from clustagree_core.pipeline.analysis import Analysis

__all__ = [
    "Analysis",
    "InputError",
    "InputWarning",
    "assess",
    "choose_k",
    "compare",
    "open_study",
    "predict",
]
__version__ = "0.2.0"

_HOMES = {"compare": "agreement.pairwise", "Analysis": "pipeline.analysis"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that worker processes and `--help` need not load pandas."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
