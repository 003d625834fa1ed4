"""Commands as the reader's shell needs them quoted."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar, copy_context

_ON_WINDOWS = ContextVar("on_windows", default=sys.platform == "win32")


def for_browser[Result](user_agent: str, build: Callable[[], Result]) -> Result:
    """What `build` gives with its commands quoted for a visitor, who may be on another system."""
    context = copy_context()
    context.run(_ON_WINDOWS.set, "Windows" in user_agent)
    return context.run(build)


def can_quote(words: Sequence[str]) -> bool:
    """PowerShell 5.1 and 7 differ on how a double quote or a last backslash reaches a program."""
    return not (_ON_WINDOWS.get() and any(re.search(r'"|\s.*\\$', word) for word in words))


def command_line(words: Sequence[str]) -> str:
    return " ".join(map(_for_powershell, words)) if _ON_WINDOWS.get() else shlex.join(words)


def _for_powershell(word: str) -> str:
    if re.fullmatch(r"[\w./\\:=-]+", word, re.ASCII):
        return word
    if not re.search(r"[$`\u201c-\u201e]", word):
        return f'"{word}"'  # which the Command Prompt reads too
    return "'" + re.sub(r"['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"  # curly quotes count
