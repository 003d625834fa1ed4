"""Judge whether two clusterings differ by more than measurement noise."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clustagree_core.errors import InputError

if TYPE_CHECKING:
    from clustagree_core.agreement.pairwise import compare
    from clustagree_core.api import assess

__all__ = ["InputError", "assess", "compare"]
__version__ = "0.1.0"

_HOMES = {"assess": "api", "compare": "agreement.pairwise"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that worker processes and `--help` need not load pandas."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
