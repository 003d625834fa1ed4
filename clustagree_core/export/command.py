"""The command that repeats an analysis."""

from clustagree_core._support.bundle import portable
from clustagree_core._support.options import flag_of
from clustagree_core.export.shells import can_quote, command_line
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.saved.manifest import SAVED_NAME
from clustagree_core.pipeline.settings import Settings
from clustagree_core.read.formats.annotated_data import implied_settings
from clustagree_core.read.inputs import BETWEEN_ORIGINS, Inputs, labels_role

_OUT = "--out=repeated"


def repeat_command(analysis: Analysis) -> str:
    """Quoted for the reader's shell. It names the original files, if everything came from files.

    Otherwise it starts from the saved analysis, which holds what was pasted or edited.
    """
    files = _file_arguments(analysis.inputs)
    methods = analysis.settings.reference, *analysis.settings.compared
    words = [*(files or ()), *_layout_arguments(analysis.inputs), *_setting_arguments(analysis)]
    if not all(isinstance(method, str) for method in methods):  # their code is in no file
        words = [SAVED_NAME]
    elif files is None or not can_quote(words):
        words = [SAVED_NAME, "--fresh", f"--runs={len(analysis.runs)}"]
    return command_line(["clustagree", "assess", *words, _OUT])


def _file_arguments(inputs: Inputs) -> list[str] | None:
    parts = [("data", "data")]
    for role in ("samples", "genes", "gene_sets", "descriptions"):
        parts += [(role, role)] if getattr(inputs, role) is not None else []
    paths: list[tuple[str, str]] = [
        (name, path)
        for name, role in parts
        for path in inputs.origins.get(role, "").split(BETWEEN_ORIGINS)
    ]
    for labels in inputs.labels:
        given = labels if isinstance(labels, str) else inputs.origins.get(labels_role(labels), "")
        paths.append(("labels", given))
    if not all(path for _, path in paths):
        return None
    paths = [(name, portable(path)) for name, path in paths]
    # The "=" form, and "./", keep a name that starts with a dash from being taken for an option.
    return [
        "./" * path.startswith("-") + path if name == "data" else f"{flag_of(name)}={path}"
        for name, path in paths
    ]


def _layout_arguments(inputs: Inputs) -> list[str]:
    layout = inputs.layout
    named = {n: getattr(layout, n) for n in ("sheet", "heading_row", "measure", "id_column")}
    return [
        *(f"{flag_of(name)}={value}" for name, value in named.items() if value is not None),
        *(f"--columns={column}" for column in layout.columns or ()),
        *["--transpose"] * layout.transpose,
        *(f"--block={name}" for name in inputs.block),
    ]


def _setting_arguments(analysis: Analysis) -> list[str]:
    options = analysis.settings.options() | {"runs": len(analysis.runs)}
    defaults = Settings().options() | implied_settings(analysis.inputs.table)
    words = []
    for name, value in options.items():
        if value == defaults[name] and name != "seed":
            continue
        if isinstance(value, bool):
            words.append(flag_of(name, value))
        else:
            words += [
                f"{flag_of(name)}={v}" for v in (value if isinstance(value, tuple) else [value])
            ]
    return words
