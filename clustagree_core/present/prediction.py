"""New samples' places as a table, and what to know in reading it."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from clustagree_core._support.rounding import rounded
from clustagree_core._support.wording import Caution, counted, joined, quoted
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.interpret.subtypes.classifier import BEYOND_CHANCE
from clustagree_core.interpret.subtypes.placing import Placed, place_samples
from clustagree_core.judge.separation import SEPARATE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.batches import batch_sentence
from clustagree_core.present.separation import separation_sentence
from clustagree_core.read.table import Labelling, Table

PREDICTIONS = "predictions.csv"
NEAR_CHANCE = 0.75  # of the error of always guessing the largest group


@dataclass(frozen=True, kw_only=True, eq=False)
class Prediction:
    """The result of `predict`.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each new sample, as in `predictions.csv`.
    error : float
        The share of the analysed samples that cross-validation misplaced.
    sentences, cautions : list of str
        What was found, and what needs a look before it is used.
    """

    table: pd.DataFrame
    error: float
    sentences: list[str]
    cautions: list[str]


def prediction_of(
    analysis: Analysis, table: Table, classes: str | Labelling | None = None
) -> Prediction:
    placed = place_samples(analysis, table, classes)
    return Prediction(
        table=_table(placed, table),
        error=placed.classifier.error,
        sentences=[_outcome(placed), _reliability(placed)],
        cautions=list(filter(None, _cautions(analysis, table, placed))),
    )


def _table(placed: Placed, table: Table) -> pd.DataFrame:
    grouping = placed.grouping
    groups, confidences, notes = zip(*placed.placements, strict=True)
    numbers = pd.array([None if group == UNLABELLED else group + 1 for group in groups], "Int64")
    names = [grouping.cluster_names.get(group) for group in groups]
    columns = {
        "id": table.columns,
        "cluster": pd.array(names, "string") if grouping.outside else numbers,
        "confidence": [round(confidence, 3) for confidence in confidences],
        "note": notes,
    }
    if grouping.cluster_names and not grouping.outside:
        columns["cluster_name"] = [name or "" for name in names]
    return pd.DataFrame(columns)


def _outcome(placed: Placed) -> str:
    grouping, groups = placed.grouping, [each.group for each in placed.placements]
    declined, kind = groups.count(UNLABELLED), "" if grouping.outside else "cluster "
    counts = [
        f"{groups.count(group):,} in {kind}{grouping.name_of(group)}"
        for group in grouping.clusters
        if group in groups
    ]
    text = f"Placed {len(groups) - declined:,} of {counted(len(groups), 'new sample')}"
    text += f": {joined(counts)}." if counts else "."
    return text + (f" Declined {declined:,}: the notes say why." if declined else "")


def _reliability(placed: Placed) -> str:
    classifier = placed.classifier
    error, guessing = rounded(classifier.error, classifier.guessing_error, like=".0%")
    text = (
        f"Cross-validation, with the markers chosen again in each fold, misplaced "
        f"{error} of the analysed samples; always guessing the largest group would "
        f"misplace {guessing}. The confidence is the chance that "
    )
    if placed.grouping.outside:
        return text + "the class is right, for a sample from the same population."
    return text + "the sample belongs with that cluster, not that the cluster is a diagnosis."


def _cautions(analysis: Analysis, table: Table, placed: Placed) -> Iterator[str]:
    classifier = placed.classifier
    yield from (str(note) for note in table.notes if isinstance(note, Caution))
    if not placed.grouping.outside:
        yield batch_sentence(analysis)
        if set(analysis.separation.words) != {SEPARATE}:
            yield (
                "Not every cluster is separate, so a placement may only say on which side of a "
                f"cut a sample falls. {separation_sentence(analysis)}"
            )
    if classifier.error > NEAR_CHANCE * classifier.guessing_error:
        yield "The genes place held-out samples little better than guessing does."
    if classifier.least_resemblance < BEYOND_CHANCE:
        yield (
            "Some analysed samples fit no better than a scrambled profile could, so a foreign "
            "sample may not be declined."
        )
    if blocks := [quoted(block.name) for block in analysis.inputs.blocks if block.asked]:
        yield (
            f"The effect of {joined(blocks)} cannot be removed from a new sample, so it was left "
            "in the old ones for this comparison. For a new batch the confidence may be too high."
        )
    if missing := int((~placed.found).sum()):
        yield f"The new table lacks {missing:,} of the {len(placed.found):,} analysed genes."
