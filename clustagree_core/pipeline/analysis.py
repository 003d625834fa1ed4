"""A finished analysis, and its two tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from platform import python_version
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clustagree_core import __version__
from clustagree_core._support.arrays import Ints, Mask, Texts
from clustagree_core._support.wording import Caution, marked
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.judge.baseline import Baseline
from clustagree_core.judge.comparison import Scores
from clustagree_core.judge.separation import TOO_SMALL, Separation
from clustagree_core.judge.stopping import stability_error
from clustagree_core.judge.structure import Structure
from clustagree_core.judge.thresholds import threshold
from clustagree_core.judge.verdict import CORE, EXCLUDED, Verdict, item_status, reach_verdict
from clustagree_core.methods import parse_method
from clustagree_core.perturb.plan import Perturbation
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.stored import Stored
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.names import made_unique

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


EQUAL_SHARES = 0.01
_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "numba", "kmedoids")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Analysis:
    """The result of `assess`. It holds its own runs, and can be pickled.

    Attributes
    ----------
    summary : dict
        The verdicts and other overall results, as in `summary.json`.
    items : pandas.DataFrame
        A row for every item of the input, as in `items.csv`.
    runs : numpy.ndarray
        The labels of each run. Like every array here, it follows the analysed items.
    """

    inputs: Inputs
    settings: Settings
    prepared: Prepared
    reference: Clustering
    compared: dict[str, Clustering]
    failed: dict[str, str]  # methods that gave no clustering, and why
    model: Perturbation
    sigma: float
    runs: Ints  # runs x items
    scores: Scores
    structure: Structure
    separation: Separation
    fits: Mask
    stored: Stored  # what `save` writes

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{name}: {verdict.word}" for name, verdict in self.verdicts.items())
        return (
            f"<Analysis of {self.n_items:,} {self.prepared.items} in "
            f"{len(self.reference.clusters)} clusters by {self.reference.title}, "
            f"{len(self.runs):,} runs; "
            f"{(self.status == CORE).sum():,} core; {verdicts or 'nothing compared'}>"
        )

    def _repr_html_(self) -> str:
        from clustagree_core.export.notebook import to_html

        return to_html(self)

    @property
    def figures(self) -> Mapping[str, Figure]:
        """The Plotly figures of the report, by name. Each is drawn when it is asked for."""
        from clustagree_core.export.notebook import Figures

        return Figures(self)

    @property
    def markers(self) -> pd.DataFrame | None:
        """For clusters of samples: the genes that mark each, as in `markers.csv`."""
        from clustagree_core.export.notebook import markers

        return markers(self)

    def save(
        self, folder: str | PathLike[str], figures: Literal["svg", "pdf", "png"] | None = None
    ) -> None:
        """Write the files that `clustagree assess --out` does, and with `figures` those too."""
        from clustagree_core.export.notebook import save

        save(self, Path(folder), figures)

    def write_to(self, adata: Any, key: str = "clustagree") -> None:
        """Add each item's results to an AnnData's `obs` or `var`, and the summary to its `uns`."""
        from clustagree_core.export.notebook import write_to_anndata

        write_to_anndata(self, adata, key)

    @property
    def notes(self) -> list[str]:
        """How the files were read and the values prepared."""
        return [*self.inputs.notes, *self.prepared.steps]

    @property
    def cautions(self) -> list[str]:
        """All that needs a look before the result is used."""
        found: list[str] = [note for note in self.notes if isinstance(note, Caution)]
        found += [
            f"In {other.title}, -1 is taken for a class. If not, unassign it (--unassigned=-1)."
            for other in self.compared.values()
            if "-1" in other.cluster_names.values()
        ]
        if self.memberships is not None and np.ptp(self.memberships.to_numpy()) < EQUAL_SHARES:
            found.append(
                f"{self.reference.title} gives all {self.prepared.items} about the same membership "
                "in every cluster, so its clusters mean nothing. Try a fuzzifier nearer 1."
            )
        return list(map(str, found))

    @cached_property
    def memberships(self) -> pd.DataFrame | None:
        """Items x clusters, where the reference gives soft memberships."""
        choice = parse_method(self.settings.reference)
        if not choice.method.memberships:
            return None
        values = choice.method.memberships(
            self.prepared.values, self.reference.labels, **choice.options
        )
        names = [f"cluster {cluster + 1}" for cluster in self.reference.clusters]
        return pd.DataFrame(values, pd.Index(self.prepared.ids, name="id"), names)

    @property
    def n_items(self) -> int:
        return len(self.prepared.values)

    @property
    def clusterings(self) -> list[Clustering]:
        """The reference, then those compared with it."""
        return [self.reference, *self.compared.values()]

    @property
    def titles(self) -> dict[str, str]:
        """Of the compared clusterings, by name."""
        return {name: clustering.title for name, clustering in self.compared.items()}

    @property
    def baseline(self) -> Baseline:
        return self.scores.baseline

    @cached_property
    def threshold(self) -> float:
        return threshold(self.baseline.overall, self.settings.alpha)

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        return {
            name: reach_verdict(comparison, self.settings.alpha, structure=self.structure.present)
            for name, comparison in zip(self.compared, self.scores.comparisons, strict=True)
        }

    @property
    def can_have_core(self) -> Mask:
        """For each cluster. A repeat measures the same genes, so any cut through them can recur."""
        if self.prepared.items == "samples":
            return self.separation.passing
        return np.not_equal(self.separation.words, TOO_SMALL)

    @cached_property
    def status(self) -> Texts:
        stability, verdicts = self.baseline.stability, self.verdicts.values()
        eligible = self.fits & self.can_have_core[self.reference.labels]
        return item_status(stability, eligible, verdicts, structure=self.structure.present)

    @cached_property
    def methods_agreeing(self) -> Ints:
        """For each item, how many comparisons put it in the cluster that matches its own."""
        same = (other.labels == self.reference.labels for other in self.compared.values())
        return sum(same, np.zeros(self.n_items, int))

    @cached_property
    def methods_judging(self) -> Ints:
        """For each item, how many comparisons give it a cluster at all."""
        labelled = (other.labels != UNLABELLED for other in self.compared.values())
        return sum(labelled, np.zeros(self.n_items, int))

    @cached_property
    def annotations(self) -> pd.DataFrame:
        """The input's text about each analysed item."""
        table = self.inputs.annotations(self.prepared.items)
        return table.reindex(self.prepared.kept).reset_index(drop=True)

    @property
    def noise_source(self) -> str:
        if self.settings.sigma is not None and self.model.name != "repeat":
            return "given"
        if self.prepared.noise is not None:
            return "replicates"
        return "neighbouring times" if self.prepared.features.ordered else "residuals"

    def on_equal_items(self) -> list[list[str]]:
        """The comparisons, grouped by the items that they cover and so by their thresholds."""
        groups: dict[Baseline, list[str]] = {}
        for name, verdict in self.verdicts.items():
            groups.setdefault(verdict.comparison.baseline, []).append(name)
        return list(groups.values())

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of summary.json."""
        return {
            "n_items": self.n_items,
            "n_features": self.prepared.values.shape[1],
            "runs": len(self.runs),
            "stability_error": stability_error(len(self.runs)),
            "perturbation": self.model.name,
            "sigma": self.sigma,
            "weights": list(self.baseline.weights),
            "structure": self.structure.present,
            "structure_ratio": self.structure.ratio,
            "structure_p_value": self.structure.p_value,
            "separation": list(self.separation.words),
            "groups": [[cluster + 1 for cluster in group] for group in self.separation.groups],
            "threshold": self.threshold,
            "comparisons": {name: _summarise(v) for name, v in self.verdicts.items()},
            "failed": self.failed,
            "features": self.prepared.features.names if self.prepared.items == "genes" else [],
            "noise_source": self.noise_source,
            "scale": self.prepared.scale,
            "blocks": [block.name for block in self.inputs.blocks],
            "size_factors": self.prepared.size_factors,
            "preparation": marked(self.notes),
            "cautions": self.cautions,
            "settings": self.settings.options(),
            "versions": {"clustagree": __version__, "python": python_version()}
            | {library: version(library) for library in _LIBRARIES},
        }

    @cached_property
    def analysed_items(self) -> pd.DataFrame:
        """The rows of `items` that were analysed, indexed by their position in the arrays here."""
        columns: dict[str, Any] = {
            "id": self.prepared.ids,
            "cluster": pd.array(self.reference.labels + 1, "Int64"),
            "status": self.status,
            "note": self.prepared.notes[self.prepared.kept],
            "stability": self.baseline.stability,
            "mean_agreement": self.baseline.mean_local,
            "threshold": self.baseline.thresholds[self.settings.alpha],
            "methods_agreeing": pd.array(self.methods_agreeing, "Int64"),
        }
        if self.prepared.items == "genes":
            columns["amplitude"] = self.prepared.amplitudes
        columns |= {name: rates[self.prepared.kept] for name, rates in self.prepared.tests.items()}
        if self.memberships is not None:
            own = np.arange(self.n_items), self.reference.labels
            columns["membership"] = self.memberships.to_numpy()[own]
        if names := self.reference.cluster_names:
            columns["cluster_name"] = [names.get(c, "") for c in self.reference.labels.tolist()]
        for name, verdict in self.verdicts.items():
            clustering, comparison = self.compared[name], verdict.comparison
            numbers = pd.array(clustering.labels + 1, "Int64")
            columns[f"{name}.cluster"] = clustering.item_names() if clustering.outside else numbers
            for column, values in {
                "agreement": comparison.agreement.local,
                "threshold": verdict.local_thresholds,
                "p_value": comparison.local_p_values,
                "flag": verdict.flags,
            }.items():
                columns[f"{name}.{column}"] = self._spread(values, comparison.items)
        return pd.DataFrame(columns)

    @cached_property
    def items(self) -> pd.DataFrame:
        """The contents of items.csv: every item of the input, in its order."""
        prepared = self.prepared
        # Rows that the reader skipped go between the rows that they stood between.
        skipped = self.inputs.table.skipped_of(prepared.items)
        order = np.append(np.arange(len(prepared.input_ids)), [row.before - 0.5 for row in skipped])
        table = self.analysed_items.set_axis(prepared.kept).reindex(np.arange(len(order)))
        table["id"] = [*prepared.input_ids, *(row.id for row in skipped)]
        table["note"] = [*prepared.notes, *(row.reason for row in skipped)]
        for name, rates in prepared.tests.items():  # also of the genes that they set aside
            table[name] = pd.Series(rates)
        table["status"] = table["status"].fillna(EXCLUDED)
        texts = table.select_dtypes(exclude="number").columns
        table[texts] = table[texts].fillna("")
        annotations = self.inputs.annotations(prepared.items)
        names = made_unique([*table.columns, *annotations.columns])
        table = pd.concat([table, annotations.reindex(table.index, fill_value="")], axis=1)
        table = table.set_axis(names, axis=1)
        return table.iloc[np.argsort(order, kind="stable")].reset_index(drop=True)

    def _spread(self, values: NDArray[Any], items: Ints) -> NDArray[Any]:
        blank = "" if values.dtype == object else np.nan
        spread = np.full(self.n_items, blank, values.dtype)
        spread[items] = values
        return spread


def _summarise(verdict: Verdict) -> dict[str, Any]:
    comparison = verdict.comparison
    indices = comparison.agreement.indices
    return {
        "agreement": comparison.agreement.overall,
        "threshold": verdict.threshold,
        "p_value": comparison.p_value,
        "verdict": verdict.word,
        "close_call": verdict.close_call,
        "n_compared": len(comparison.items),
        "n_flagged": verdict.n_flagged,
        "n_moved": verdict.n_moved,
        "n_flagged_by_noise": verdict.noise_flags_mean,
        "misclassified": len(comparison.misclassified),
        "ari": indices.adjusted_rand,
        "rand": indices.rand,
        "jaccard": indices.jaccard,
        "kappa": indices.kappa,
    }
