"""The command's options. Those of an analysis come from the fields of `Settings`."""

import argparse
from dataclasses import MISSING, Field
from typing import Any, NoReturn

from clustagree_core import __version__
from clustagree_core.errors import InputError
from clustagree_core.methods import METHODS
from clustagree_core.settings import Preparation, Settings

_NEGATIONS = {"ordered": "--unordered"}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # Options left out are not passed on, so every default is written in one place.
        super().__init__(**options, argument_default=argparse.SUPPRESS, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="clustagree",
        description="Do two clusterings differ by more than noise? Alone, starts the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"clustagree {__version__}")
    parser.add_argument("--port", type=int, help="the dashboard's port (default: 8501 or the next)")
    commands = parser.add_subparsers(dest="command")
    parser.set_defaults(command=None)

    assess = commands.add_parser(
        "assess",
        help="run an analysis and write its results",
        epilog=f"Methods: {', '.join(METHODS)}. Settings follow a colon, as in pam:k=5.",
    )
    assess.add_argument("data", metavar="FILE", help="a table with genes in rows")
    assess.add_argument("--out", required=True, metavar="DIR", help="folder for the results")
    assess.add_argument(
        "--labels",
        action="append",
        metavar="COLUMN_OR_FILE",
        help="an existing clustering to judge; repeatable",
    )
    assess.add_argument("--workers", type=int, help="cores to use (default: all)")
    for title, group in (("analysis", Settings), ("preparation", Preparation)):
        section = assess.add_argument_group(title)
        for declared in group.declared():
            _add_setting(section, declared)
    return parser


def flag_of(name: str, value: object = True) -> str:
    flag = "--" + name.replace("_", "-")
    return _NEGATIONS.get(name, f"--no-{flag[2:]}") if value is False else flag


def _add_setting(section: Any, declared: Field[Any]) -> None:
    name, default = declared.name, declared.default
    kind, help = declared.metadata["kind"], declared.metadata["help"]
    if kind is bool:
        for value in sorted({True, False} - {default}, reverse=True):
            text = help if value else f"do not {help}" if default else "the opposite"
            section.add_argument(
                flag_of(name, value), dest=name, action="store_const", const=value, help=text
            )
    elif kind is tuple:
        section.add_argument(flag_of(name), action="append", help=f"{help}; repeatable")
    else:
        section.add_argument(
            flag_of(name),
            type=kind,
            choices=declared.metadata["choices"] or None,
            required=default is MISSING,
            help=help if default in (None, MISSING) else f"{help} (default: {default})",
        )
