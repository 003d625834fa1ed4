"""The `clustagree` command."""

import io
import sys
from collections.abc import Sequence

from clustagree_core.cli.parser import build_parser
from clustagree_core.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that a console cannot show
    try:
        options = vars(build_parser().parse_args(arguments))
        from clustagree_core.cli import commands  # after parsing, so that --help is instant

        command = options.pop("command") or "dashboard"
        if command != "dashboard" and "port" in options:
            raise InputError(f"--port is for the dashboard, not for {command}.")
        getattr(commands, command.replace("-", "_"))(**options)
    except InputError as error:
        print(f"clustagree: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("\nclustagree: interrupted.", file=sys.stderr)
        return INTERRUPTED
    return 0
