"""Reading a lab's own sample sheet: which columns are conditions, times and replicates."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.wording import Caution, counted, listed, quoted, words_of
from clustagree_core.read.design.blocks import advice, block_names
from clustagree_core.read.design.column_names import read_names
from clustagree_core.read.design.design import Design
from clustagree_core.read.design.design_frame import (
    COLUMNS,
    NO,
    YES,
    cell_text,
    design_frame,
    design_of_rows,
    read_ticks,
    typed_time,
)
from clustagree_core.read.design.sample_rows import read_sample_rows, rows_for
from clustagree_core.read.design.times import may_be_serials
from clustagree_core.read.grids.cells import as_label, is_gap, is_number
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Table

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
    r"|accession|donor|patient|subject|individual|animal|mouse|participant|pair|block|plex|litter|cage|library|lib"
    r"|rin|reads|size ?factor|norm factors|layout|strandedness|platform|instrument|experiment"
    r"|units?)s?\d*\b"
)
_COVARIATE = re.compile(r"sex|gender|age\b.*|weight\b.*|bmi")
_AGE = re.compile(r"(.* )?age( .*)?")
_OUTCOME = re.compile(r"\b(survival|os|dfs|pfs|rfs|dss|follow ?up|per|to (death|last|event))\b")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}")
_MAX_AGES = 12
_LAYOUTS = r"(?i)(single|paired)([ _-]?(end|read))?"


@dataclass(frozen=True, kw_only=True, eq=False)
class SampleSheet:
    design: Design  # in the table's column order
    annotations: pd.DataFrame  # text, a row for each of the table's columns
    notes: tuple[str, ...]
    edited: bool = False  # by hand, so that the design no longer follows from the annotations


def read_sample_sheet(source: Source, table: Table, blocks: Sequence[str] = ()) -> SampleSheet:
    """Read a sheet about the table's samples, with whatever columns its author chose."""
    sheet, names_in = read_sample_rows(source, table.columns)
    rows, strangers = rows_for(sheet, names_in, table.columns)
    return _sheet_of(source.name, rows.drop(columns=names_in), strangers, table, blocks)


def understood_again(sheet: SampleSheet, table: Table, blocks: Sequence[str]) -> SampleSheet:
    facts = sheet.annotations.set_axis(table.columns)
    listed = facts[(facts != "").any(axis=1)]
    return _sheet_of("The sample sheet", listed, [], table, blocks) if len(listed) else sheet


def _sheet_of(
    file: str, facts: pd.DataFrame, strangers: list[str], table: Table, blocks: Sequence[str]
) -> SampleSheet:
    notes = list(_overlap(table, facts, strangers))
    plain = facts
    if list(facts) != COLUMNS[1:]:
        plain = understood(facts, notes, blocks)
        if not plain.time.any():
            plain = _beside_names(plain, table, notes)
    annotations = facts[~facts.index.duplicated()].reindex(table.columns).fillna("")
    return SampleSheet(
        design=design_of_rows(file, plain, table),
        annotations=annotations.map(as_label).astype(str).reset_index(drop=True),
        notes=tuple(notes),
    )


def _overlap(table: Table, rows: pd.DataFrame, strangers: list[str]) -> Iterator[str]:
    lacking = [name for name in table.columns if name not in rows.index]
    found = len(table.columns) - len(lacking)
    yield f"The sheet names {found:,} of the table's {counted(len(table.columns), 'sample')}."
    if lacking:
        yield Caution(f"Left out, as the sheet does not list them: {listed(lacking)}.")
    if strangers:
        yield f"In the sheet but not in the table: {listed(strangers)}."


def understood(facts: pd.DataFrame, notes: list[str], asked: Sequence[str]) -> pd.DataFrame:
    """Map a sheet's own columns to condition, time, replicate and include."""
    facts = facts.map(as_label)
    plain = pd.DataFrame("", index=facts.index, columns=COLUMNS[1:])
    words = {heading: words_of(heading) for heading in facts}
    for heading, said in words.items():
        if _REPLICATE.fullmatch(said) and not plain.replicate.any():
            plain["replicate"] = facts.pop(heading)
            notes.append(f"Replicates are from {quoted(heading)}.")
        elif (match := _INCLUDE.fullmatch(said)) and not plain.include.any():
            opposite = bool(match["opposite"])
            ticks = read_ticks("The sample sheet", facts.pop(heading), False if opposite else None)
            plain["include"] = [str(tick != opposite) for tick in ticks]
            notes.append(f"The column {quoted(heading)} says which samples to use.")

    facts = facts.drop(columns=block_names(facts, asked))
    untimed = pd.Series("", index=facts.index)
    timed = (h for h in facts if _holds_times(words[h], facts[h]))
    if heading := min(timed, key=lambda h: bool(_AGE.fullmatch(words[h])), default=""):
        plain["time"], untimed = _times(words[heading], facts.pop(heading), facts)
        notes.append(f"Times are from {quoted(heading)}.")
        if lacking := plain.index[(plain.time == "") & (untimed == "")].tolist():
            notes.append(Caution(f"These samples have no time: {listed(lacking)}."))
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
    if pairing := _pairing(facts[factors], plain.time):
        notes.append(
            Caution(
                f"With {quoted(pairing)} as part of the conditions there are no replicates, so it "
                f"may mark pairs or batches. {advice(pairing)}"
            )
        )
    if unused := [heading for heading in facts if heading not in factors]:
        notes.append(f"Not part of the conditions: {listed(unused)}.")
    return plain


def _without_slips(cells: pd.Series, notes: list[str]) -> pd.Series:
    """Fix typos of case: one `WT` among many `wt`. `AA` and `Aa` can be two genotypes."""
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


def times_in_names(plain: pd.DataFrame, guess: Design) -> pd.Series:
    """The guessed times of the samples that share a condition but not a time."""
    times = design_frame(guess).set_index("sample").time.loc[plain.index]
    return times[times.groupby(plain.condition.to_numpy()).transform("nunique") > 1]


def _beside_names(plain: pd.DataFrame, table: Table, notes: list[str]) -> pd.DataFrame:
    """A sheet without times has none, whatever the names say, unless it has no conditions too."""
    guess, cautions = read_names(table.columns)
    if plain.condition.nunique() == 1:
        notes += ["The sheet sets no conditions or times apart, so the samples' names do."]
        notes += cautions
        guessed = design_frame(guess).set_index("sample").loc[plain.index]
        return guessed.assign(include=plain.include.to_numpy())
    if len(times := times_in_names(plain, guess)):
        notes.append(
            Caution(
                "The sheet has no times, so samples of one condition are replicates, though names "
                f"such as {listed(times.drop_duplicates().index[:3])} seem to give times. If they "
                "do, add a time column to the sheet."
            )
        )
    return plain


def _holds_times(words: str, cells: pd.Series) -> bool:
    if _CLERICAL.search(words) or _OUTCOME.search(words):
        return False
    times = [typed_time(cell) for cell in cells if cell]
    if _TIME.fullmatch(words):
        return 2 * sum(map(bool, times)) > len(times)
    if _AGE.fullmatch(words) and all(time and time[1] in ("", "yr") for time in times):
        return len(set(times)) > 2 and _is_planned(cells)
    return (
        len(set(times)) > 1
        and all(t and (t[1] or not t[0]) for t in times)
        and (bool(_AGE.fullmatch(words)) or not may_be_serials(set(cells) - {""}))
    )


def _is_planned(ages: pd.Series) -> bool:
    """A few ages that samples share were chosen. Patients' ages just happen."""
    uses = ages[ages != ""].value_counts()
    return bool(len(uses) <= _MAX_AGES and uses.min() > 1)


def _times(words: str, cells: pd.Series, facts: pd.DataFrame) -> tuple[list[str], pd.Series]:
    """Each time with its unit, from the cell, a column of units or the heading; and the rest."""
    stated = (typed_time(f"1 {word}") for word in words.split())
    unit = next((time[1] for time in stated if time and time[1]), "")
    column = next((h for h in facts if re.fullmatch("(time )?units?", words_of(h))), None)
    units = [unit] * len(cells) if column is None else facts[column].tolist()
    spelled = []
    for cell, unit in zip(cells, units, strict=True):
        time = typed_time(cell)
        whole = f"{cell_text(time[0])} {time[1] or unit}".strip() if time else ""
        # `baseline` is a condition, but `about 5` is a time that must be corrected.
        meant = re.search(r"\d", cell) and not is_gap(cell)
        spelled.append(whole if typed_time(whole) else cell if meant else "")
    return spelled, cells.where(np.array([not text for text in spelled]) & ~cells.map(is_gap), "")


def _factors(facts: pd.DataFrame, times: pd.Series) -> list[str]:
    """The columns that are experimental factors, leaving out redundant ones."""
    n_samples = facts.index.nunique()

    def is_factor(heading: str) -> bool:
        words, cells = words_of(heading), facts[heading]
        levels = cells.nunique()
        if levels == 1 or cells.str.fullmatch(_LAYOUTS).all():
            return False
        if _CONDITION.search(words) or (_TIME.fullmatch(words) and not _OUTCOME.search(words)):
            return not _CLERICAL.search(re.sub(r" (id|description)$", "", words))
        measured = all(is_number(c) or is_gap(c) or _DATE.fullmatch(c) for c in cells)
        most = n_samples / 2 if measured else n_samples - 1
        return levels <= most and not _CLERICAL.search(words)

    def groups(headings: list[str]) -> int:
        return len(set(zip(times, *(facts[heading] for heading in headings), strict=True)))

    def is_covariate(heading: str) -> bool:
        words, cells = words_of(heading), facts[heading]
        if _AGE.fullmatch(words) and not any(map(typed_time, cells)):  # young and old
            return not _is_planned(cells)
        return bool(_COVARIATE.fullmatch(words))

    found = list(filter(is_factor, facts))
    found = [heading for heading in found if not is_covariate(heading)] or found
    for heading in sorted(found, key=lambda h: facts[h].nunique())[::-1]:
        rest = [other for other in found if other != heading]
        # The last factor is dropped only if it just relabels the times, as stages do.
        renames_times = facts[heading].nunique() == times.nunique()
        if groups(rest) == groups(found) and (rest or renames_times):
            found = rest
    return found


def _pairing(factors: pd.DataFrame, times: pd.Series) -> str:
    """The factor that leaves no replicates, and is likelier a block than one that was studied."""
    factors = factors.assign(**{"": times.to_numpy()})[~factors.index.duplicated()]
    if factors.duplicated().any():
        return ""
    rests = {
        h: factors.drop(columns=h) for h in factors if h and not _CONDITION.search(words_of(h))
    }
    pairing = [
        heading
        for heading, rest in rests.items()
        if rest.duplicated(keep=False).mean() > 0.5
        and len(rest.drop_duplicates()) > 1
        and factors[heading].duplicated(keep=False).mean() > 0.8
    ]
    return max(pairing, key=lambda heading: factors[heading].nunique(), default="")


def _less_time(cells: pd.Series, times: pd.Series) -> pd.Series:
    """`wt` for `wt_15`, if every group's name ends in its time."""
    ends = [re.fullmatch(r"(.+?)[ _.-]+([^ _-]+)", cell) for cell in cells]
    pairs = [
        (end and typed_time(end[2]), typed_time(t)) for end, t in zip(ends, times, strict=True)
    ]
    if all(ours and theirs and ours[0] == theirs[0] for ours, theirs in pairs):
        return pd.Series([end[1] for end in ends if end], name=cells.name)
    return cells


def _named(cells: pd.Series) -> list[str]:
    """Prefix bare numbers and yes/no with their heading: `dose 10` for `10`."""
    bare = all(is_number(cell) or cell.lower() in YES | NO for cell in cells if cell)
    return [f"{cells.name} {cell}" if bare and cell else cell for cell in cells]
