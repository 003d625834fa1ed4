"""The `clustagree` command."""

import io
import signal
import sys
from collections.abc import Sequence

from clustagree_core.cli.dashboard import dashboard
from clustagree_core.cli.parser import parse
from clustagree_core.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that a console cannot show
    # A batch system's time limit is handled as Ctrl-C is, which keeps the finished runs.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options = parse(arguments)
        if command := options.pop("command"):
            from clustagree_core.cli import commands  # after parsing, so that --help is instant

            getattr(commands, command.replace("-", "_"))(**options)
        else:
            dashboard(**options)
    except InputError as error:
        print(f"clustagree: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("clustagree: out of memory. Keep fewer genes or samples.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("\nclustagree: interrupted.", file=sys.stderr)
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0
