"""The command's options. Those of an analysis come from their declarations."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from clustagree_core import __version__
from clustagree_core._support.options import AUTO, Option, declared, flag_of
from clustagree_core.errors import InputError
from clustagree_core.methods import METHODS
from clustagree_core.pipeline.keywords import Keywords, SweepKeywords
from clustagree_core.read.reading import LAYOUT_OPTIONS, TableReading

_FOR_THE_DASHBOARD = {"port", "behind_proxy", "memory_gb", "keep_days", "disk_gb"}
_TITLES = {
    "read": "reading",
    **dict.fromkeys(("cluster", "run", "score", "report"), "analysis"),
    "prepare": "preparation",
    "none": "other",
}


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
    if isinstance(options.get("data"), list) and len(options["data"]) == 1:
        [options["data"]] = options["data"]
    if options["command"] and (misplaced := options.keys() & _FOR_THE_DASHBOARD):
        parser.error(f"{flag_of(min(misplaced))} is for the dashboard only")
    if options["command"] in ("inspect", "predict", "simulate") and "scheduler" in options:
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
        "--keep-days",
        type=float,
        metavar="DAYS",
        help="that an unused analysis stays on disk; 0 writes nothing (default: 30)",
    )
    section.add_argument("--disk-gb", type=float, metavar="GB", help="for those (default: 5)")
    section.add_argument(
        "--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler"
    )
    commands = parser.add_subparsers(dest="command")
    parser.set_defaults(command=None)

    assess = _add_command(commands, "assess", "run an analysis and write its results")
    assess.add_argument("--out", required=True, metavar="DIR", help="folder for the results")
    assess.add_argument("--brief", action="store_true", help="skip the report and the workbook")
    assess.add_argument(
        "--figures", choices=("svg", "pdf", "png"), help="also write every figure, for a journal"
    )
    _add_predict(commands)
    _add_command(commands, "inspect", "show how a file is read, as JSON", TableReading)
    choose_k = _add_command(commands, "choose-k", "suggest a number of clusters", SweepKeywords)
    simulate = commands.add_parser("simulate", help="repeat the paper's simulation study")
    simulate.add_argument("--noise", type=float, help="in the data (default: 0.4)")
    simulate.add_argument("--times", dest="n_times", type=int, help="time points (default: 10)")
    simulate.add_argument("--data-sets", type=int, help="how many to simulate (default: 100)")
    simulate.add_argument("--seed", type=int, help="of the first data set (default: 0)")
    for study in (
        choose_k,
        _add_command(commands, "all-pairs", "take each method in turn as the reference"),
        _add_command(commands, "noise-sweep", "judge at half to twice the estimated noise"),
        simulate,
    ):
        study.add_argument("--out", metavar="DIR", help="also write the table there, as CSV")
    return parser


def _add_predict(commands: Any) -> None:
    parser = commands.add_parser("predict", help="place new samples in an analysis of samples")
    parser.add_argument("analysis", metavar="ANALYSIS", help="a saved analysis.clustagree")
    parser.add_argument("new", metavar="NEW", help="a table of one or more new samples")
    parser.add_argument("--out", required=True, metavar="DIR", help="folder for predictions.csv")
    parser.add_argument(
        "--classes",
        metavar="NAME_OR_FILE",
        help="known classes to use instead of the clusters: a label set, sheet column or file",
    )
    section = parser.add_argument_group("reading NEW")
    for name in LAYOUT_OPTIONS:
        _add_option(section, declared(TableReading)[name])


def _add_command(
    commands: Any, name: str, help: str, options: type = Keywords
) -> argparse.ArgumentParser:
    methods = f"Methods: {', '.join(METHODS)}. Settings follow a colon: spectral:neighbors=6."
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=help, epilog=methods if issubclass(options, Keywords) else None
    )
    parser.add_argument(
        "data", metavar="FILE", nargs="+", help="a table, or a file for each sample"
    )
    sections = {
        title: parser.add_argument_group(title) for title in dict.fromkeys(_TITLES.values())
    }
    for option in declared(options).values():
        _add_option(sections[_TITLES[option.stage]], option)
    return parser


def _or_auto(option: Option) -> Any:
    def number(text: str) -> Any:
        return text if text == AUTO else option.kind(text)

    return number if option.auto else option.kind


def _add_option(section: Any, option: Option) -> None:
    name, default, meaning = option.name, option.default, option.meaning
    if option.kind is bool:
        either = section.add_mutually_exclusive_group()
        for value in sorted({True, False} - {default}, reverse=True):
            text = meaning if value else f"do not {meaning}" if default else "the opposite"
            either.add_argument(
                flag_of(name, value), dest=name, action="store_const", const=value, help=text
            )
        return
    settings: dict[str, Any]
    if option.kind is tuple:
        settings = {"action": "append", "help": f"{meaning}; repeatable"}
    else:
        help = meaning if default is None else f"{meaning} (default: {default})"
        settings = {"type": _or_auto(option), "choices": option.choices or None, "help": help}
    section.add_argument(flag_of(name), **settings | dict(option.flag))
