"""Every file that an analysis can be exported as, for the pages and the command alike."""

import io
import json
import zipfile
from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd

from clustagree_core._support.arrays import Mask
from clustagree_core.export.command import repeat_command
from clustagree_core.export.paragraph import CITATION, methods_paragraph
from clustagree_core.export.tables import to_csv
from clustagree_core.export.workbook import to_workbook
from clustagree_core.interpret.associations import associations
from clustagree_core.interpret.conditions import condition_clusters
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.interpret.robust_clusters import robust_clusters
from clustagree_core.interpret.subtypes.markers import find_markers, has_markers, marker_functions
from clustagree_core.judge.verdict import CORE, MOVED
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.saved.manifest import SAVED_NAME
from clustagree_core.pipeline.saved.write import to_saved
from clustagree_core.pipeline.study import Study
from clustagree_core.present.batches import association_table
from clustagree_core.present.clusters import cluster_table
from clustagree_core.present.conditions import conditions_table
from clustagree_core.present.robust_clusters import robust_items
from clustagree_core.present.tables import comparison_table
from clustagree_core.present.unlisted import unlisted_sentence

REPORT, WORKBOOK, GENE_LISTS = "report.html", "results.xlsx", "clusters.gmt"


def exports(study: Study, analysis: Analysis) -> dict[str, Callable[[], bytes]]:
    """Each file's name, and the function that makes it when it is wanted.

    The saved analysis has all that the study has by then, such as later runs.
    """
    return files_of(analysis) | {SAVED_NAME: partial(to_saved, study)}


def files_of(analysis: Analysis) -> dict[str, Callable[[], bytes]]:
    tables = _tables(analysis)
    return {
        "summary.json": lambda: _text(json.dumps(analysis.summary, indent=2)),
        **{f"{name}.csv": partial(_csv, build) for name, build in tables.items()},
        GENE_LISTS: partial(to_gmt, analysis),
        "command.txt": lambda: _text(repeat_command(analysis)),
        SAVED_NAME: partial(to_saved, analysis),
        WORKBOOK: lambda: to_workbook(
            {name: build() for name, build in tables.items()} | {"about": _about(analysis)}
        ),
        REPORT: partial(_report, analysis),
    }


def to_zip(files: Mapping[str, Callable[[], bytes]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, build in files.items():
            archive.writestr(name, build())
    return file.getvalue()


def to_gmt(analysis: Analysis) -> bytes:
    """Each cluster, its core, the robust clusters, and what each comparison moved."""
    reference, robust = analysis.reference, robust_clusters(analysis)
    lists: dict[str, Mask] = {}
    for cluster in reference.clusters:
        name, members = f"cluster {reference.name_of(cluster)}", reference.labels == cluster
        lists |= {name: members, f"{name} core": members & (analysis.status == CORE)}
    for cluster in robust.clusters:
        lists[f"robust cluster {robust.name_of(cluster)}"] = robust.labels == cluster
    for name in analysis.compared:
        lists[f"moved by {name}"] = (analysis.analysed_items[f"{name}.flag"] == MOVED).to_numpy()
    rows = (
        [name, reference.title, *dict.fromkeys(analysis.prepared.ids[members])]
        for name, members in lists.items()
        if members.any()
    )
    return _text("\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows))


def _tables(analysis: Analysis) -> dict[str, Callable[[], pd.DataFrame]]:
    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "items": lambda: analysis.items,
        "comparisons": partial(comparison_table, analysis),
        "clusters": partial(cluster_table, analysis),
        "robust_clusters": partial(robust_items, analysis),
    }
    if condition_clusters(analysis):
        tables["conditions"] = partial(conditions_table, analysis)
    if associations(analysis):
        tables["associations"] = partial(association_table, analysis)
    if (memberships := analysis.memberships) is not None:
        tables["memberships"] = memberships.reset_index
    if has_markers(analysis):
        tables["markers"] = partial(find_markers, analysis)
    if of_markers := marker_functions(analysis):
        tables["enrichment"] = lambda: of_markers.enrichment
    if functions := find_functions(analysis):
        tables |= {
            "enrichment": lambda: functions.enrichment,
            "suggestions": lambda: functions.suggestions,
        }
    return tables


def _about(analysis: Analysis) -> pd.DataFrame:
    summary = analysis.summary
    rows = [
        ("methods", methods_paragraph(analysis)),
        ("citation", CITATION),
        ("command", repeat_command(analysis)),
        *(("enrichment", text) for text in [unlisted_sentence(analysis)] if text),
        *(("preparation", step) for step in summary["preparation"]),
        *(
            (name, json.dumps(value, ensure_ascii=False))
            for name, value in summary["settings"].items()
        ),
        *((f"{name} version", version) for name, version in summary["versions"].items()),
    ]
    return pd.DataFrame(rows, columns=["what", "value"])


def _report(analysis: Analysis) -> bytes:
    from clustagree_core.export.report import to_report  # Plotly is slow to import

    return to_report(analysis)


def _csv(build: Callable[[], pd.DataFrame]) -> bytes:
    return to_csv(build())


def _text(text: str) -> bytes:
    return f"{text}\n".encode()
