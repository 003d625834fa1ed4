"""The `clustagree` command."""

import io
import sys
from collections.abc import Sequence

from clustagree_core.cli.dashboard import dashboard
from clustagree_core.cli.interruptions import as_ctrl_c, outliving_readers
from clustagree_core.cli.parser import parse
from clustagree_core.errors import InputError
from clustagree_core.progress import COMPILATION, COMPILING

BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that a console cannot show
    with outliving_readers():
        return _run(arguments)


def _run(arguments: Sequence[str] | None) -> int:
    COMPILATION.on_first = lambda: print(f"{COMPILING}.", file=sys.stderr, flush=True)
    try:
        options = parse(arguments)
        if command := options.pop("command"):
            from clustagree_core.cli import commands  # after parsing, so that --help is instant

            # A batch system's time limit, or a closed terminal, then keeps the finished runs.
            with as_ctrl_c("SIGTERM", "SIGHUP"):
                getattr(commands, command.replace("-", "_"))(**options)
        else:
            # A batch system's time limit, or a closed terminal, then keeps the finished runs.
            with as_ctrl_c("SIGTERM"):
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
        COMPILATION.on_first = None
    return 0
