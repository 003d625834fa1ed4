"""GEO's series matrices and data sets: a table between `!` lines that describe its samples."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.read.grids.grid import Grid, Row, Sheet, as_rows
from clustagree_core.read.grids.header_rows import Header, is_comment
from clustagree_core.read.grids.sheet import to_sheet

_BEGINNINGS = {
    "!series_matrix_table_begin": "GEO series matrix",
    "!dataset_table_begin": "GEO SOFT",
}
_CLERICAL = re.compile(r"geo_accession|status|.*_date|contact.*|supplementary.*|relation|data_.*")


def geo_sheet(grid: Grid, head: list[Row]) -> Sheet | None:
    leads = [row[0] for row in head]
    if any(lead.startswith(("^SERIES", "^PLATFORM", "^SAMPLE")) for lead in leads):
        raise InputError(
            f"{grid.name} is a GEO SOFT file, with a separate table for each sample. "
            "Download the series matrix file from the series' page instead."
        )
    begin = next((i for i, lead in enumerate(leads) if lead in _BEGINNINGS), None)
    if begin is None:
        return None
    main, *genes = [
        i for i in range(begin, len(head)) if any(head[i]) and not is_comment(head[i])
    ] or [0]
    if not genes:
        raise InputError(
            f"{grid.name} describes its samples, but its table is empty, as in most RNA-seq "
            "series. The counts are in the series' supplementary files: download them from its "
            "GEO page and give that table instead."
        )
    sheet = to_sheet(grid, head, Header(main + 1, main, format=_BEGINNINGS[leads[begin]], id_at=0))
    facts = _sample_facts(head[:begin], sheet.headings)
    notes = list(sheet.notes)
    if not any(row[0].endswith("_table_end") for row in as_rows(grid.cells[-20:])):
        notes.append(Caution("GEO's closing line is missing, so the file may have been cut short."))
    return replace(sheet, subheadings=facts, notes=tuple(notes))


def _sample_facts(rows: list[Row], headings: tuple[str, ...]) -> pd.DataFrame:
    """The descriptions that tell samples apart, a row for each heading."""
    accessions = next((row for row in rows if row[0] == "!Sample_geo_accession"), headings)
    facts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for lead, *cells in rows:
        field = lead.removeprefix("!Sample_").removesuffix("_ch1")
        if not lead.startswith("!Sample_") or _CLERICAL.fullmatch(field):
            continue
        for sample, cell in zip(accessions[1:], cells, strict=False):
            # A line can hold `age: 3` for one sample and `sex: F` for the next.
            key, colon, value = cell.partition(":")
            if not (colon and field.startswith("characteristics")):
                key, value = field, cell
            elif field.endswith("_ch2"):
                key += "_ch2"
            if value := value.strip():
                earlier = facts[key].get(sample)
                facts[key][sample] = f"{earlier}; {value}" if earlier else value
    frame = pd.DataFrame(facts, dtype=str).reindex(headings).fillna("").reset_index(drop=True)
    return frame.loc[:, frame[1:].nunique() > 1]
