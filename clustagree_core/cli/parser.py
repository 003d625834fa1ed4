"""The command's options. Those of an analysis come from the fields of `Settings`."""

import argparse
from collections.abc import Sequence
from dataclasses import MISSING, Field
from typing import Any, NoReturn

from clustagree_core import __version__
from clustagree_core._support.option import flag_of
from clustagree_core.errors import InputError
from clustagree_core.methods import METHODS
from clustagree_core.pipeline.settings import Settings
from clustagree_core.prepare.preparation import Preparation


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # Options left out are not passed on, so every default is written in one place.
        super().__init__(**options, argument_default=argparse.SUPPRESS, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def parse(arguments: Sequence[str] | None) -> dict[str, Any]:
    """The options that were given, and `command`, which is None for the dashboard."""
    parser = build_parser()
    options = vars(parser.parse_args(arguments))
    if options["command"] and (misplaced := options.keys() & {"port", "behind_proxy", "memory_gb"}):
        parser.error(f"{flag_of(min(misplaced))} is for the dashboard only")
    if options["command"] in ("inspect", "simulate") and "scheduler" in options:
        parser.error(f"{options['command']} takes no --scheduler")
    return options


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="clustagree",
        description="Do two clusterings differ by more than noise? Alone, starts the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"clustagree {__version__}")
    section = parser.add_argument_group("dashboard")
    section.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    section.add_argument(
        "--behind-proxy", metavar="HOST", help="serve a lab through this reverse proxy"
    )
    section.add_argument(
        "--memory-gb", type=float, metavar="GB", help="for all visitors' data (default: 4)"
    )
    section.add_argument(
        "--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler"
    )
    commands = parser.add_subparsers(dest="command")
    parser.set_defaults(command=None)

    assess = _add_analysis(commands, "assess", "run an analysis and write its results")
    assess.add_argument("--out", required=True, metavar="DIR", help="folder for the results")
    assess.add_argument("--brief", action="store_true", help="skip the report and the workbook")
    assess.add_argument(
        "--fresh", action="store_true", help="of a saved analysis: compute it all again"
    )

    _add_reading(commands.add_parser("inspect", help="show how a file is read, as JSON"))

    choose_k = _add_analysis(commands, "choose-k", "suggest a number of clusters")
    choose_k.add_argument(
        "--sweep", metavar="SETTING", help="k (default), or one such as neighbors"
    )
    choose_k.add_argument("--values", nargs="+", type=_number, metavar="X", help="values to try")
    simulate = commands.add_parser("simulate", help="repeat the paper's simulation study")
    simulate.add_argument("--noise", type=float, help="in the data (default: 0.4)")
    simulate.add_argument("--times", dest="n_times", type=int, help="time points (default: 10)")
    simulate.add_argument("--data-sets", type=int, help="how many to simulate (default: 100)")
    simulate.add_argument("--seed", type=int, help="of the first data set (default: 0)")
    for study in (
        choose_k,
        _add_analysis(commands, "all-pairs", "take each method in turn as the reference"),
        _add_analysis(commands, "noise-sweep", "judge at half to twice the estimated noise"),
        simulate,
    ):
        study.add_argument("--out", metavar="DIR", help="also write the table there, as CSV")
    return parser


def _add_analysis(commands: Any, name: str, help: str) -> argparse.ArgumentParser:
    methods = f"Methods: {', '.join(METHODS)}. Settings follow a colon: spectral:neighbors=6."
    parser: argparse.ArgumentParser = commands.add_parser(name, help=help, epilog=methods)
    _add_reading(parser)
    parser.add_argument(
        "--labels",
        action="append",
        metavar="COLUMN_OR_FILE",
        help="an existing clustering to judge; repeatable",
    )
    parser.add_argument("--genes", metavar="FILE", help="keep only the genes that it lists")
    parser.add_argument("--gene-sets", metavar="FILE", help="GMT or two columns, for enrichment")
    parser.add_argument("--descriptions", metavar="FILE", help="text about each gene, its id first")
    parser.add_argument("--workers", type=int, help="cores to use (default: all)")
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler"
    )
    for title, group in (("analysis", Settings), ("preparation", Preparation)):
        section = parser.add_argument_group(title)
        for declared in group.declared():
            _add_setting(section, declared)
    return parser


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="FILE", help="a table of expression values")
    section = parser.add_argument_group("reading")
    section.add_argument("--samples", metavar="SHEET", help="conditions, times and replicates")
    section.add_argument("--sheet", metavar="NAME", help="of a workbook (default: its first table)")
    section.add_argument("--id-column", metavar="NAME", help="the column of gene names")
    section.add_argument(
        "--columns", nargs="+", action="extend", metavar="NAME", help="the sample columns"
    )
    section.add_argument("--transpose", action="store_true", help="the file has samples in rows")


def _number(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)


def _add_setting(section: Any, declared: Field[Any]) -> None:
    name, default = declared.name, declared.default
    kind, help = declared.metadata["kind"], declared.metadata["help"]
    if kind is bool:
        either = section.add_mutually_exclusive_group()
        for value in sorted({True, False} - {default}, reverse=True):
            text = help if value else f"do not {help}" if default else "the opposite"
            either.add_argument(
                flag_of(name, value), dest=name, action="store_const", const=value, help=text
            )
    elif kind is tuple:
        section.add_argument(flag_of(name), action="append", help=f"{help}; repeatable")
    else:
        section.add_argument(
            flag_of(name),
            type=kind,
            choices=declared.metadata["choices"] or None,
            help=help if default in (None, MISSING) else f"{help} (default: {default})",
        )
