"""Reading the data in another way, with all the other inputs that still apply to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from clustagree_core._support.wording import Caution, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.design.blocks import NONE
from clustagree_core.read.design.design import Sample
from clustagree_core.read.design.name_cores import name_cores
from clustagree_core.read.design.sample_sheet import SampleSheet
from clustagree_core.read.formats.gene_lists import GeneList
from clustagree_core.read.formats.labels import labels_for
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.name_lists import look_up, name_index
from clustagree_core.read.table import Labelling, Layout, Table
from clustagree_core.read.table_reader import read_table


def read_again(old: Inputs, layout: Layout, items: str, earlier: Sequence[Inputs] = ()) -> Inputs:
    """`earlier` inputs still describe any sample that was left out and now comes back."""
    if old.source is None:
        raise InputError("Load the original file to read it in another way.")
    table = read_table(old.source, layout)
    renamed = table.ids != old.table.ids and np.array_equal(
        table.values, old.table.values, equal_nan=True
    )
    new = replace(
        old,
        table=table,
        layout=layout,
        samples=old.samples and _sheet(old, table, earlier),
        genes=old.genes and _gene_list(old.genes, old.table, table, renamed),
        descriptions=old.descriptions if renamed else _descriptions(old, table),
    )
    changed = [r for r in ("samples", "genes") if getattr(new, r) is not getattr(old, r)]
    labels = (_labels(each, old, new, items, renamed) for each in old.labels)
    return replace(
        new,
        labels=tuple(filter(None, labels)),
        block=tuple(name for name in old.block if name == NONE or name in new.facts),
        origins={**old.origins, **dict.fromkeys(changed, "")},  # no longer as in their files
    )


def lost(old: Inputs, new: Inputs) -> Iterator[str]:
    """What the first has, and the second has not."""
    parts = {"samples": "sample sheet", "genes": "gene list", "descriptions": "descriptions"}
    for role, title in parts.items():
        if getattr(old, role) is not None and getattr(new, role) is None:
            yield f"the {title}"
    kept = set(map(_name, new.labels))
    yield from (
        f"the classes {quoted(name)}" for name in map(_name, old.labels) if name not in kept
    )
    yield from (f"the block {quoted(b)}" for b in old.block if b not in new.block)


def _name(labels: str | Labelling) -> str:
    return labels if isinstance(labels, str) else labels.name


def _sheet(old: Inputs, table: Table, earlier: Sequence[Inputs]) -> SampleSheet | None:
    assert old.samples
    if table.columns == old.table.columns:
        return old.samples
    known: dict[str, tuple[Sample, dict[str, str]]] = {}
    for inputs in (old, *earlier):
        if (sheet := inputs.samples) and sheet.design.time_unit == old.design.time_unit:
            rows = sheet.annotations.to_dict("records") or [{}] * len(sheet.design.samples)
            for names in (inputs.table.columns, name_cores(inputs.table.columns)):
                pairs = zip(sheet.design.samples, rows, strict=True)
                known = dict(zip(names, pairs, strict=True)) | known
    # Under another measure, a sample's name has only its core in common.
    cores = zip(table.columns, name_cores(table.columns), strict=True)
    found = {name: known.get(name) or known.get(core) for name, core in cores}
    if not any(found.values()):
        return None
    described = [row or (Sample(n, n, include=False), {}) for n, row in found.items()]
    samples = (replace(sample, name=n) for n, (sample, _) in zip(found, described, strict=True))
    notes = ["The sample sheet was kept for the columns that were read."]
    if unlisted := [name for name, row in found.items() if not row]:
        notes.append(Caution(f"Left out, as the sheet does not list them: {listed(unlisted)}."))
    facts = pd.DataFrame([row for _, row in described], columns=old.samples.annotations.columns)
    return replace(
        old.samples,
        design=replace(old.design, samples=tuple(samples)),
        annotations=facts.fillna("").astype(str),
        notes=tuple(notes),
    )


def _gene_list(genes: GeneList, old: Table, new: Table, renamed: bool) -> GeneList | None:
    index = name_index(old.ids if renamed else new.ids)
    rows = [row for name in genes.ids for row in look_up(name, index)]
    if rows and renamed:
        return replace(genes, ids=tuple(dict.fromkeys(new.ids[row] for row in rows)))
    return genes if rows else None


def _descriptions(old: Inputs, table: Table) -> pd.DataFrame | None:
    if old.descriptions is None or table.ids == old.table.ids:
        return old.descriptions
    by_id = old.descriptions.set_axis(old.table.ids)
    if not by_id.index.isin(table.ids).any():
        return None
    by_id = by_id[~by_id.index.duplicated()]
    return by_id.reindex(table.ids, fill_value="").reset_index(drop=True)


def _labels(
    labels: str | Labelling, old: Inputs, new: Inputs, items: str, renamed: bool
) -> str | Labelling | None:
    try:
        if isinstance(labels, Labelling) and renamed and items == "genes":
            own = labels_for(labels, old.table.ids)
            return replace(labels, ids=new.table.ids, labels=own, by_position=False)
        new.labels_of(labels, items)
    except InputError:
        return None
    return labels
