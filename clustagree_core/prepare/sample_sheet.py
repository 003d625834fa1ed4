"""Sample sheets: uploaded, edited on the page, or exported."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core.errors import InputError
from clustagree_core.io.cells import is_gap, is_number
from clustagree_core.io.kinds import words_of
from clustagree_core.io.sample_rows import read_sample_rows, rows_for
from clustagree_core.io.source import Source
from clustagree_core.io.table import Table
from clustagree_core.prepare.column_names import guess_design, in_one_unit, parse_time
from clustagree_core.prepare.design import Design, Sample
from clustagree_core.wording import counted, listed, quoted

COLUMNS = ["sample", "condition", "time", "replicate", "include"]

# These are matched against a heading's words, in lower case with single spaces.
_TIME = re.compile(
    r"(.* )?(time ?(point)?s?|(minute|min|hour|hr|day|week|month|second|sec)s?|[hd]p[ifat])( .*)?"
    r"|tp|zt|t|[th] h|h"
)
_REPLICATE = re.compile(r"((bio|tech)\w* ?)?(rep|repl|replicate|repeat)s?( (id|no|number|num))?")
_INCLUDE = re.compile(r"included?|use|keep|(?P<opposite>excluded?|omit|drop|outlier)")
_CONDITION = re.compile(r"\b(condition|group|treatment|genotype|strain|dose|conc\w*|temp\w*)s?\b")
_CLERICAL = re.compile(
    r"\b(batch|lane|run|flow ?cell|plate|well|slide|chip|array|barcode|index|file ?(name)?|path"
    r"|fastq|bam|rep|replicate|date|operator|notes?|comments?|remarks?|description|title|id"
    r"|accession|donor|patient|subject|individual|animal|mouse|pair|block|litter|cage|library|lib"
    r"|rin|reads|size ?factor|norm factors|layout|strandedness|platform|instrument|experiment"
    r"|units?)s?\d*\b"
)
_COVARIATE = re.compile(r"sex|gender|age\b.*|weight\b.*|bmi")
_LAYOUTS = r"(?i)(single|paired)([ _-]?(end|read))?"
_YES = {"true", "t", "yes", "y", "1", "1.0", "x", "✓", "wahr", "vrai", "ja", "oui"}
_NO = {"false", "f", "no", "n", "0", "0.0", "falsch", "faux", "nein", "non"}


@dataclass(frozen=True, kw_only=True, eq=False)
class SampleSheet:
    design: Design  # in the table's column order
    annotations: pd.DataFrame  # text, a row for each of the table's columns
    notes: tuple[str, ...]


def read_sample_sheet(source: Source, table: Table) -> SampleSheet:
    """Read a sheet about the table's samples, with whatever columns its author chose."""
    sheet, names_in = read_sample_rows(source, table.columns)
    rows, strangers = rows_for(sheet, names_in, table.columns)
    notes = list(_overlap(table, rows, strangers))
    facts = rows.drop(columns=names_in)
    plain = facts if list(sheet) == COLUMNS else _understood(facts, table, notes)
    annotations = facts[~facts.index.duplicated()].reindex(table.columns).fillna("")
    return SampleSheet(
        design=_design(source.name, plain, table),
        annotations=annotations.map(_label).astype(str).reset_index(drop=True),
        notes=tuple(notes),
    )


def design_frame(design: Design) -> pd.DataFrame:
    """A row for each sample. Times are text with their unit, so that `2 h` can be typed."""
    unit = {"s": "sec"}.get(design.time_unit, design.time_unit)

    def spelled(time: float | None) -> str:
        return (
            "" if time is None else f"{np.format_float_positional(time, trim='-')} {unit}".strip()
        )

    rows = [(s.name, s.condition, spelled(s.time), s.replicate, s.include) for s in design.samples]
    return pd.DataFrame(rows, columns=COLUMNS)


def design_from_frame(frame: pd.DataFrame, table: Table) -> Design:
    """The design in a frame like `design_frame`'s, joined to the table by name."""
    if "sample" not in frame:
        raise InputError(f"The sample sheet needs the columns {listed(COLUMNS)}.")
    texts = frame.reindex(columns=COLUMNS).astype(object).map(_cell)
    return _design("The sample sheet", rows_for(texts, "sample", table.columns)[0], table)


def _cell(value: object) -> str:
    if isinstance(value, float) and not np.isnan(value):
        return np.format_float_positional(value, trim="-")
    return "" if pd.isna(value) else str(value).strip()


def _label(cell: str) -> str:
    return "" if cell.lower() in ("na", "n/a", "#n/a", "nan", "null") else cell


def _overlap(table: Table, rows: pd.DataFrame, strangers: list[str]) -> Iterator[str]:
    lacking = [name for name in table.columns if name not in rows.index]
    found = len(table.columns) - len(lacking)
    yield f"The sheet names {found:,} of the table's {counted(len(table.columns), 'sample')}."
    if lacking:
        yield f"Left out, as the sheet does not list them: {listed(lacking)}."
    if strangers:
        yield f"In the sheet but not in the table: {listed(strangers)}."


def _design(file: str, rows: pd.DataFrame, table: Table) -> Design:
    """From the columns condition, time, replicate and include, indexed by the table's names."""
    rows = rows[COLUMNS[1:]].rename_axis("sample").reset_index()
    # A sample may have a line for each of its lanes.
    rows = rows.drop_duplicates(["sample", "condition", "time", "include"])
    if twice := rows["sample"][rows["sample"].duplicated()].tolist():
        raise InputError(
            f"{file} describes {quoted(twice[0])} twice, in different ways. Keep one line for it."
        )
    typed = [_time(file, name, cell) for name, cell in zip(rows["sample"], rows.time, strict=True)]
    times, unit = in_one_unit(typed)
    times = [t if u in ("", unit) else other for (t, u), other in zip(typed, times, strict=True)]
    # Samples that nothing is known about are not replicates of each other.
    if (unknown := (rows[COLUMNS[1:4]] == "").all(axis=1)).sum() > 1:
        rows.loc[unknown, "condition"] = rows["sample"]
    included = _ticks(file, rows.include)
    samples = map(Sample, rows["sample"], rows.condition, times, rows.replicate, included)
    known = {sample.name: sample for sample in samples}
    return Design(tuple(known.get(n, Sample(n, n, include=False)) for n in table.columns), unit)


def _time(file: str, sample: str, cell: str) -> tuple[float | None, str]:
    if is_gap(cell):
        return None, ""
    if (time := _parsed(cell)) is None:
        raise InputError(
            f"{file} gives {quoted(sample)} the time {quoted(cell)}. Write a number, with or "
            "without a unit (30 min, 2 h, 5 d), or leave the cell empty."
        )
    return time


def _parsed(cell: str) -> tuple[float, str] | None:
    cell = re.sub(r"(?<=\d) ?s$", "sec", " ".join(cell.replace("−", "-").split()))
    if clock := re.fullmatch(r"(\d+):([0-5]\d)(:00)?", cell):
        return int(clock[1]) + int(clock[2]) / 60, "h"
    if re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?", cell):
        return float(cell.replace(",", ".")), ""
    return parse_time(cell)


def _ticks(file: str, cells: pd.Series, blank: bool | None = None) -> list[bool]:
    """Beside ticks alone a blank is no, and otherwise it is yes."""
    marks = [cell.lower() for cell in cells]
    if odd := [mark for mark in marks if mark and mark not in _YES | _NO]:
        raise InputError(f"{file} has {quoted(odd[0])} under {cells.name!r}. Write yes or no.")
    if blank is None:
        blank = not any(marks) or not _NO.isdisjoint(marks)
    return [mark in _YES if mark else blank for mark in marks]


def _understood(facts: pd.DataFrame, table: Table, notes: list[str]) -> pd.DataFrame:
    """Any sheet's columns as condition, time, replicate and include."""
    facts = facts.map(_label)
    plain = pd.DataFrame("", index=facts.index, columns=COLUMNS[1:])
    words = {heading: words_of(heading) for heading in facts}
    for heading, said in words.items():
        if _REPLICATE.fullmatch(said) and not plain.replicate.any():
            plain["replicate"] = facts.pop(heading)
            notes.append(f"Replicates are from {quoted(heading)}.")
        elif (match := _INCLUDE.fullmatch(said)) and not plain.include.any():
            opposite = bool(match["opposite"])
            ticks = _ticks("The sample sheet", facts.pop(heading), False if opposite else None)
            plain["include"] = [str(tick != opposite) for tick in ticks]
            notes.append(f"The column {quoted(heading)} says which samples to use.")

    untimed = pd.Series("", index=facts.index)
    if heading := next((h for h in facts if _holds_times(words[h], facts[h])), ""):
        plain["time"], untimed = _times(words[heading], facts.pop(heading), facts)
        notes.append(f"Times are from {quoted(heading)}.")
        if lacking := plain.index[(plain.time == "") & (untimed == "")].tolist():
            notes.append(f"These samples have no time: {listed(lacking)}.")
        if untimed.any():
            notes.append(
                f"Not times, so part of the condition: {listed(sorted({*untimed} - {''}))}."
            )
    for heading in facts:
        facts[heading] = _without_slips(facts[heading], notes)
    factors = _factors(facts, plain.time)
    parts = [*(_named(_less_time(facts[heading], plain.time)) for heading in factors), untimed]
    plain["condition"] = [" ".join(filter(None, cells)) for cells in zip(*parts, strict=True)]
    if factors:
        notes.append(f"Conditions are from {' and '.join(map(quoted, factors))}.")
    if unused := [heading for heading in facts if heading not in factors]:
        notes.append(f"Not part of the conditions: {listed(unused)}.")
    return plain if plain.time.any() else _with_guesses(plain, table, notes)


def _without_slips(cells: pd.Series, notes: list[str]) -> pd.Series:
    """One `WT` among many `wt` is a slip, but `AA` and `Aa` can be two genotypes."""
    spellings, uses = defaultdict(list), cells.value_counts()
    for cell in uses.index:
        spellings[unicodedata.normalize("NFKC", cell).casefold().rstrip(".")].append(cell)
    for usual, *others in spellings.values():
        for other in others:
            if uses[other] == 1 < uses[usual]:
                cells = cells.replace(other, usual)
                notes.append(f"Read {quoted(other)} as {quoted(usual)}.")
            else:
                notes.append(f"{quoted(other)} and {quoted(usual)} were kept apart.")
    return cells


def _with_guesses(plain: pd.DataFrame, table: Table, notes: list[str]) -> pd.DataFrame:
    """Fill in from the names, lest a sheet without times make replicates of a time course."""
    guess = design_frame(guess_design(table.columns)).set_index("sample").loc[plain.index]
    if plain.condition.nunique() == 1:
        notes.append("The sheet sets no conditions or times apart, so the samples' names do.")
        return guess.assign(include=plain.include.to_numpy())
    if guess.time.groupby(plain.condition.to_numpy()).nunique().max() > 1:
        notes.append("The sheet has no times, so they were taken from the samples' names.")
        return plain.assign(time=guess.time.to_numpy())
    return plain


def _holds_times(words: str, cells: pd.Series) -> bool:
    times = [_parsed(cell) for cell in cells if cell]
    if _TIME.fullmatch(words):
        return 2 * sum(map(bool, times)) > len(times) and not _CLERICAL.search(words)
    return (
        len(set(times)) > 1
        and all(t and (t[1] or not t[0]) for t in times)
        and not _CLERICAL.search(words)
    )


def _times(words: str, cells: pd.Series, facts: pd.DataFrame) -> tuple[list[str], pd.Series]:
    """Each time with its unit, from the cell, a column of units or the heading; and the rest."""
    stated = (_parsed(f"1 {word}") for word in words.split())
    unit = next((time[1] for time in stated if time and time[1]), "")
    column = next((h for h in facts if re.fullmatch("(time )?units?", words_of(h))), None)
    units = [unit] * len(cells) if column is None else facts[column].tolist()
    spelled = []
    for cell, unit in zip(cells, units, strict=True):
        time = _parsed(cell)
        whole = f"{_cell(time[0])} {time[1] or unit}".strip() if time else ""
        # `baseline` is a condition, but `about 5` is a time that must be corrected.
        meant = re.search(r"\d", cell) and not is_gap(cell)
        spelled.append(whole if _parsed(whole) else cell if meant else "")
    return spelled, cells.where(np.array([not text for text in spelled]) & ~cells.map(is_gap), "")


def _factors(facts: pd.DataFrame, times: pd.Series) -> list[str]:
    """The columns that were varied on purpose. One that adds nothing to the others is left."""
    n_samples = facts.index.nunique()

    def is_factor(heading: str) -> bool:
        words, cells = words_of(heading), facts[heading]
        levels = cells.nunique()
        if levels == 1 or cells.str.fullmatch(_LAYOUTS).all():
            return False
        if _CONDITION.search(words) or _TIME.fullmatch(words):
            return not _CLERICAL.search(re.sub(r" (id|description)$", "", words))
        most = n_samples / 2 if all(is_number(cell) for cell in cells if cell) else n_samples - 1
        return levels <= most and not _CLERICAL.search(words)

    def groups(headings: list[str]) -> int:
        return len(set(zip(times, *(facts[heading] for heading in headings), strict=True)))

    found = list(filter(is_factor, facts))
    found = [h for h in found if not _COVARIATE.fullmatch(words_of(h))] or found
    for heading in sorted(found, key=lambda h: facts[h].nunique())[::-1]:
        rest = [other for other in found if other != heading]
        # Alone, a column goes only if it renames the times, as stages do.
        renames_times = facts[heading].nunique() == times.nunique()
        if groups(rest) == groups(found) and (rest or renames_times):
            found = rest
    return found


def _less_time(cells: pd.Series, times: pd.Series) -> pd.Series:
    """`wt` for `wt_15`, if every group's name ends in its time."""
    ends = [re.fullmatch(r"(.+?)[ _.-]+([^ _-]+)", cell) for cell in cells]
    pairs = [(end and _parsed(end[2]), _parsed(t)) for end, t in zip(ends, times, strict=True)]
    if all(ours and theirs and ours[0] == theirs[0] for ours, theirs in pairs):
        return pd.Series([end[1] for end in ends if end], name=cells.name)
    return cells


def _named(cells: pd.Series) -> list[str]:
    """`dose 10` says more than `10`."""
    bare = all(is_number(cell) or cell.lower() in _YES | _NO for cell in cells if cell)
    return [f"{cells.name} {cell}" if bare and cell else cell for cell in cells]
