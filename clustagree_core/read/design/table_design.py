"""The design of a table that comes without a sheet: from its own rows of groups, or its names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from clustagree_core._support.wording import Caution, listed, words_of
from clustagree_core.errors import InputError
from clustagree_core.read.design.column_names import read_names
from clustagree_core.read.design.design import Design
from clustagree_core.read.design.design_frame import design_frame, design_of_rows
from clustagree_core.read.design.sample_sheet import times_in_names, understood
from clustagree_core.read.table import Table

_DESCRIBES = re.compile(
    r"(sample )?((group|label|class|condition|treatment|genotype|strain|tissue|dose)s? ?\d*"
    r"|cell (type|line)|(time ?(point)?|minute|hour|day|week)s?( \w{1,7})?|unit|rep|replicate)"
)
_LEADS = re.compile(r"group|label|class|condition|treatment|genotype|strain|time|minute|hour|day")
_DYES = r"(?i)cy[35]|biotin|"  # what GEO calls a label
_SURVIVAL = re.compile(r"\b(event|censor\w*|vital|dead|death)\b|^status$")


@dataclass(frozen=True)
class TableDesign:
    design: Design
    notes: tuple[str, ...]
    described: bool = False  # by the table's annotations, and not by its names


def table_design(table: Table, blocks: Sequence[str] = ()) -> TableDesign:
    guess, cautions = read_names(table.columns)
    facts = _design_facts(table)
    if not any(_LEADS.search(words_of(heading)) for heading in facts):
        return TableDesign(guess, tuple(cautions))
    notes = [f"The table describes its samples under {listed(facts)}."]
    try:
        plain = understood(facts, notes, blocks)
        if not plain.time.any():
            if plain.condition.nunique() in (1, len(plain)):
                return TableDesign(guess, tuple(cautions))
            # Unlike a sheet, a row of groups only adds to the headings beside it.
            if len(times_in_names(plain, guess)):
                plain["time"] = design_frame(guess).time.to_numpy()
                notes.append("Times are from the samples' names.")
        return TableDesign(design_of_rows(table.name, plain, table), tuple(notes), described=True)
    except InputError as error:
        unusable = Caution(f"The samples' names give the design, because {error}")
        return TableDesign(guess, (unusable, *cautions))


def _design_facts(table: Table) -> pd.DataFrame:
    """Only annotations that are headed as a design is: the rest may be clinical or technical."""
    facts = table.column_annotations
    words = {heading: words_of(heading) for heading in facts}
    survival = any(map(_SURVIVAL.search, words.values()))
    used = [
        heading
        for heading, said in words.items()
        if _DESCRIBES.fullmatch(said)
        and not facts[heading].str.fullmatch(_DYES).all()
        and not (survival and said.startswith(("time", "day", "week")))
    ]
    return facts[used].set_axis(table.columns) if used else pd.DataFrame()
