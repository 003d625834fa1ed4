"""Label files, and their join to a table by name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat

from clustagree_core._support.wording import listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.formats.cls import is_cls, read_cls
from clustagree_core.read.grids.cells import as_labels, as_text
from clustagree_core.read.grids.grid import Grid, Sheet
from clustagree_core.read.grids.header_rows import label_header
from clustagree_core.read.grids.sheet import to_sheet, top_rows
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.workbook import grids_of
from clustagree_core.read.ids import distinct_share, is_id_heading, is_label_heading, is_row_numbers
from clustagree_core.read.names import find_columns, made_unique, match_names, match_samples
from clustagree_core.read.table import Labelling

_MAX_ID_COLUMNS = 20


def read_labels(
    source: Source, column: str | None = None, items: Sequence[Sequence[str]] = ()
) -> Labelling:
    """Read ids and their labels: those in `column`, or else in the first column after the ids.

    `items` are the names that the ids may be: the table's samples, and its genes.
    """
    grid = max(grids_of(source), key=partial(_promise, column=column))
    head = top_rows(grid)
    if not grid.tab and is_cls(head):
        classes, notes = read_cls(source)
        return Labelling(notes=notes, name=source.stem, ids=(), labels=classes, by_position=True)
    sheet = to_sheet(grid, head, label_header(head, column))
    if len(sheet.columns) < 2:
        raise InputError(
            f"{source.name} has only one column. A label file needs two: "
            "the gene or sample name, then its label."
        )
    id_at = _matching_column(sheet, items)
    names = made_unique(sheet.headings)
    label_at = _label_column(sheet, id_at)
    if column is not None:
        [label_at] = find_columns(source.name, [column], names)
    ids, labels = as_text(sheet.columns[id_at]), as_labels(sheet.columns[label_at])
    pairs = [pair for pair in zip(ids.to_pylist(), labels.to_pylist(), strict=True) if pair[0]]
    if not any(label for _, label in pairs):
        raise InputError(
            f"{source.name} has no labels under {quoted(names[label_at])}. "
            "Put each label in the column after its gene or sample name."
        )
    named, labelled = zip(*pairs, strict=True)
    return Labelling(name=source.stem, ids=named, labels=labelled)


def labels_for(labelling: Labelling, ids: Sequence[str]) -> tuple[str, ...]:
    """The label of each of `ids`, found by name, and "" for those that have none."""
    if labelling.by_position:
        return _by_position(labelling, len(ids))
    given = defaultdict(list)
    for name, label in zip(labelling.ids, labelling.labels, strict=True):
        given[name].append(label)
    spelling = match_samples(ids, list(given))
    if not spelling:
        raise InputError(
            f"None of the names in the labels {quoted(labelling.name)} is in the table: the labels "
            f"have {listed(labelling.ids[-1:])} where the table has {listed(ids[-1:])}. Use the "
            "same kind of name in both, and check whether genes or samples are being clustered."
        )
    times = Counter(ids)
    queues = {
        name: _in_turn(labelling.name, theirs, given[theirs], times[name])
        for name, theirs in spelling.items()
    }
    return tuple(next(queues[name]) if name in queues else "" for name in ids)


def _promise(grid: Grid, column: str | None) -> tuple[bool, int]:
    """How much a workbook's sheet looks like the one with the labels."""
    rows = [row for row in top_rows(grid) if sum(map(bool, row)) > 1]
    cells = [cell for row in rows[:3] for cell in row]
    return column in cells if column else any(map(is_label_heading, cells)), len(rows)


def _by_position(labelling: Labelling, count: int) -> tuple[str, ...]:
    if len(labelling.labels) != count:
        raise InputError(
            f"{quoted(labelling.name)} has {len(labelling.labels):,} labels for {count:,} items. "
            "Without names, as in a CLS file or an array, one label is needed for each item, in "
            "the table's order. Check whether genes or samples are being clustered."
        )
    return labelling.labels


def id_column_of(sheet: Sheet) -> int:
    """The first column, unless it only numbers the rows or another is headed as the ids."""
    headings = sheet.headings
    if any(headings) and not headings[0]:  # as R and pandas write row names
        return int(len(headings) > 2 and is_row_numbers(sheet.columns[0]))
    headed = [j for j, heading in enumerate(headings) if is_id_heading(heading)]
    if headed and (is_label_heading(headings[0]) or distinct_share(sheet.columns[0]) < 0.9):
        return next((j for j in headed if not is_label_heading(headings[j])), 0)
    return 0


def _matching_column(sheet: Sheet, items: Sequence[Sequence[str]]) -> int:
    """The usual column of ids, unless another names far more of the items."""

    def matches(j: int) -> int:
        cells = as_text(sheet.columns[j]).to_pylist()
        return max((len(match_names(names, cells)) for names in items), default=0)

    usual = id_column_of(sheet)
    if 2 * (found := matches(usual)) >= len(sheet.columns[usual]):
        return usual
    others = [j for j, cells in enumerate(sheet.columns) if distinct_share(cells) > 0.5]
    counts = {j: matches(j) for j in others[:_MAX_ID_COLUMNS] if j != usual}
    best = max(counts, key=counts.__getitem__, default=usual)
    return best if counts.get(best, 0) > max(2 * found, 1) else usual


def _label_column(sheet: Sheet, id_at: int) -> int:
    """The first after the ids, or else the last before them, that is not more ids."""

    def holds_ids(j: int) -> bool:
        heading, varied = sheet.headings[j], distinct_share(sheet.columns[j]) > 0.3
        return varied and is_id_heading(heading) and not is_label_heading(heading)

    order = [*range(id_at + 1, len(sheet.columns)), *range(id_at - 1, -1, -1)]
    return next((j for j in order if not holds_ids(j)), order[0])


def _in_turn(file: str, name: str, labels: list[str], times_in_table: int) -> Iterator[str]:
    """The labels for the successive rows that share one name."""
    if len(labels) == times_in_table:
        return iter(labels)
    distinct = list(dict.fromkeys(filter(None, labels)))
    if len(distinct) > 1:
        raise InputError(
            f"The labels {quoted(file)} list {quoted(name)} more than once, as {listed(distinct)}. "
            "Keep one line for it, or one for each of its rows in the table."
        )
    return repeat(distinct[0] if distinct else "")
