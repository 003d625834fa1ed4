"""Grid -> Sheet. A known format is told by its contents, whatever the file is called."""

import re
from dataclasses import replace
from itertools import takewhile

import pandas as pd

from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.read.formats.cls import is_cls
from clustagree_core.read.formats.geo import geo_sheet
from clustagree_core.read.grids.cells import is_number, is_word
from clustagree_core.read.grids.grid import JUDGED_COLUMNS, Grid, Row, Sheet, as_rows
from clustagree_core.read.grids.header_rows import Header, filled_length, table_header
from clustagree_core.read.grids.sheet import to_sheet, top_rows
from clustagree_core.read.ids import is_id_heading

_FEATURE_COUNTS = ["Geneid", "Chr", "Start", "End", "Strand", "Length"]
_CLUSTER_COLUMNS = {"GID", "GWEIGHT", "GORDER"}
_CLUSTER_ROWS = {"AID", "EWEIGHT", "EORDER"}
_PERSEUS_ROW = re.compile(r"#!\{(.*?)\}(.*)")
_MASS = re.compile(r"(?i)m/?z\b|mass|adduct")
_STAR_HEADINGS = ("gene", "unstranded", "stranded_first", "stranded_second")


def table_sheet(grid: Grid, heading_row: int | None = None) -> Sheet:
    head = top_rows(grid)
    if heading_row is not None:
        return _headed_at(grid, heading_row)
    _refuse_others(grid.name, head)
    for read in (geo_sheet, _perseus, _gct, _res, _pcl_or_cdt, _feature_counts, _star, _stepped):
        if sheet := read(grid, head):
            return sheet
    if "X.2" in head[0] and len(head) > 1 and "" in head[1]:  # R's names for blanks in a top row
        head[0] = [re.sub(r"^X(\.\d+)?$", "", cell) for cell in head[0]]
    return to_sheet(grid, head, table_header([row[:JUDGED_COLUMNS] for row in head]))


def _headed_at(grid: Grid, line: int) -> Sheet:
    if not 0 <= line < grid.lines[-1]:
        raise InputError(f"The heading row of {grid.name} must be below {grid.lines[-1]:,}.")
    start = int(grid.lines.searchsorted(line, "right"))
    return to_sheet(grid, as_rows(grid.cells[:start]), Header(start, start - 1 if start else None))


def _perseus(grid: Grid, head: list[Row]) -> Sheet | None:
    """Under the headings, `#!{Type}` marks the samples with E, and `#!{C:NAME}` rows group them."""
    marks = list(takewhile(bool, (_PERSEUS_ROW.match(row[0]) for row in head[1:])))
    if not marks:
        return None
    sheet = to_sheet(grid, head, Header(1 + len(marks), 0, format="Perseus"))
    rows = {
        mark[1]: [([mark[2], *row[1:]] + [""] * sheet.places[-1])[j] for j in sheet.places]
        for mark, row in zip(marks, head[1:], strict=False)
        if mark
    }
    groupings = {name[2:]: cells for name, cells in rows.items() if name[:2] in ("C:", "N:")}
    return replace(
        sheet,
        annotations=frozenset(j for j, kind in enumerate(rows.get("Type", ())) if kind != "E"),
        subheadings=pd.DataFrame(groupings, dtype=str),
    )


def _refuse_others(name: str, head: list[Row]) -> None:
    """Reject companion files that would otherwise be misread as a table."""
    if is_cls(head):
        raise InputError(
            f"{name} is a CLS file, which holds the samples' classes and no measurements. "
            "Give the GCT or RES file as the data, and this one as labels."
        )
    if head[0][0].startswith("%%MatrixMarket"):
        raise InputError(
            f"{name} is a sparse Matrix Market file, which has no gene or sample names. "
            "Save the counts as a table with genes in rows and samples in columns."
        )


def _gct(grid: Grid, head: list[Row]) -> Sheet | None:
    """Read GCT: a version line, a line of dimensions, then the headings."""
    filled = [i for i, row in enumerate(head) if any(row)]
    if len(filled) < 3 or (version := head[filled[0]][0]) not in ("#1.2", "#1.3"):
        return None
    sizes, main = " ".join(head[filled[1]]).split(), filled[2]
    if len(sizes) not in (2, 4) or not all(size.isdecimal() and len(size) < 10 for size in sizes):
        raise InputError(
            f"{grid.name} starts as a GCT file, but its second line does not give the numbers of "
            "rows and samples. Restore that line, or remove the first."
        )
    n_rows, n_samples, *annotations = map(int, sizes)
    described = filled_length(head[main]) != n_samples + 1 or "Description" in head[main]
    n_texts, n_facts = annotations or (int(described), 0)
    start = min(main + 1 + n_facts, len(grid.lines))
    facts = tuple(range(main + 1, start))
    header = Header(start, main, facts, f"GCT {version[1:]}", id_at=0, first_sample=1 + n_texts)
    sheet = to_sheet(grid, head, header)
    # CMap writes -666 for a missing value.
    blanked = sheet.subheadings.replace(["-666", "na", "NA"], "")
    return _checked(replace(sheet, subheadings=blanked), n_rows, n_samples)


def _res(grid: Grid, head: list[Row]) -> Sheet | None:
    """Read RES, in which each sample's column is followed by its A, M or P calls."""
    if [cell.lower() for cell in head[0][:2]] != ["description", "accession"]:
        return None
    counts = [i for i in (1, 2) if i < len(head) and filled_length(head[i]) == 1]
    if not counts or not head[counts[-1]][0].isdecimal() or any(head[0][3::2]):
        return None
    grid = replace(grid, cells=grid.cells.select([0, 1, *range(2, grid.cells.num_columns, 2)]))
    header = Header(counts[-1] + 1, 0, format="RES", id_at=1, first_sample=2)
    sheet = to_sheet(grid, as_rows(grid.cells[: len(head)]), header)
    scans = ["", "", *filter(None, head[1])]
    if len(scans) == len(sheet.columns) and counts[-1] == 2:
        sheet = replace(sheet, subheadings=pd.DataFrame({"description": scans}, dtype=str))
    sheet = replace(sheet, notes=(*sheet.notes, "The columns of A, M and P calls were left out."))
    return _checked(sheet, int(head[counts[-1]][0][:10]), len(sheet.columns) - 2)


def _pcl_or_cdt(grid: Grid, head: list[Row]) -> Sheet | None:
    """Cluster's tables, in which all up to GWEIGHT and down to EWEIGHT is annotation."""
    main = next((i for i, row in enumerate(head) if filled_length(row) > 2), 0)
    headings = [cell.upper() for cell in head[main]]
    columns = [j for j, heading in enumerate(headings) if heading in _CLUSTER_COLUMNS]
    rows = [i for i, row in enumerate(head) if i > main and row[0].upper() in _CLUSTER_ROWS]
    # AID is also a gene, but only the row of array ids is followed by names such as ARRY1X.
    rows = [i for i in rows if head[i][0].upper() != "AID" or "ARRY" in "".join(head[i])]
    if not rows and not {"GWEIGHT", "GORDER"} & set(headings) and not _has_node_ids(head, main):
        return None
    id_at = int(headings[0] == "GID")
    named = id_at + (headings[id_at + 1 : id_at + 2] == ["NAME"])
    start = max(rows, default=main) + 1
    kind = "CDT" if id_at or any(head[i][0] == "AID" for i in rows) else "PCL"
    header = Header(
        start, main, tuple(range(main + 1, start)), kind, id_at, max([named, *columns]) + 1
    )
    return to_sheet(grid, head, header)


def _has_node_ids(head: list[Row], main: int) -> bool:
    return head[main][0] == "GID" and head[-1][0].startswith("GENE")


def _feature_counts(grid: Grid, head: list[Row]) -> Sheet | None:
    main = next((i for i, row in enumerate(head) if row[:6] == _FEATURE_COUNTS), None)
    if main is None:
        return None
    return to_sheet(grid, head, Header(main + 1, main, (), "featureCounts", 0, first_sample=6))


def _star(grid: Grid, head: list[Row]) -> Sheet | None:
    """ReadsPerGene.out.tab: no headings, and one sample counted in three ways."""
    if head[0][0] != "N_unmapped":
        return None
    sheet = to_sheet(grid, head, Header(0, format="STAR gene counts", id_at=0))
    if len(sheet.columns) == 4 and len(set(head[0][1:4])) == 1:
        return replace(sheet, headings=_STAR_HEADINGS, notes=())
    return sheet


def _stepped(grid: Grid, head: list[Row]) -> Sheet | None:
    """MS-DIAL's layout: rows about the samples, each named above the last annotation column."""
    main = next((i for i, row in enumerate(head) if row[0]), 0)
    leads = {next((j for j, cell in enumerate(row) if cell), 0) for row in head[:main]}
    if len(leads) != 1 or not (lead := leads.pop()) or not all(map(is_word, head[main][:lead])):
        return None
    above = [row[lead:] for row in head[:main] if len(row) > lead + 2]
    if not any(is_word(row[0]) and all(map(is_number, row[1:])) for row in above):
        return None
    named = [[row[lead], *[""] * lead, *row[lead + 1 :]] for row in head[:main]]
    id_at = next((j for j in range(lead + 1) if is_id_heading(head[main][j])), None)
    header = Header(main + 1, main, tuple(range(main)), id_at=id_at, first_sample=lead + 1)
    sheet = to_sheet(grid, named + head[main:], header)
    headings = tuple("".join(head[main][j : j + 1]) for j in sheet.places)
    of_ions = any(map(_MASS.search, headings[:lead]))
    return replace(sheet, headings=headings, measures=("intensity",) * len(headings) * of_ions)


def _checked(sheet: Sheet, n_rows: int, n_samples: int) -> Sheet:
    """Note, but accept, wrong declared dimensions: people delete rows without updating them."""
    found = len(sheet.lines), len(sheet.columns) - len(sheet.annotations)
    if found == (n_rows, n_samples):
        return sheet
    note = Caution(
        f"The file announces {n_rows:,} rows and {n_samples:,} samples but has {found[0]:,} and "
        f"{found[1]:,}. Unless it was edited, it has been cut short."
    )
    return replace(sheet, notes=(*sheet.notes, note))
