"""The one pipeline behind the pages, the command and the API: from settings to an `Analysis`."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.hashing import fingerprint
from clustagree_core._support.parallel import Workers
from clustagree_core._support.projections import narrowed
from clustagree_core.agreement.measures import pair_weights
from clustagree_core.errors import InputError, WorkerLostError
from clustagree_core.judge.baseline import overall_agreement
from clustagree_core.judge.comparison import Scores, score
from clustagree_core.judge.fit import fits_centre
from clustagree_core.judge.separation import Separation, judge_separation, one_cloud
from clustagree_core.judge.structure import Structure, check_structure
from clustagree_core.judge.thresholds import ALPHAS, threshold_rank
from clustagree_core.methods import parse_method
from clustagree_core.methods.base import MethodChoice
from clustagree_core.perturb.models import COHORT, REPEAT, choose_model
from clustagree_core.perturb.noise_level import estimate_noise
from clustagree_core.perturb.plan import Perturbation, RunPlan, seconds_per_run
from clustagree_core.perturb.runner import RunStore
from clustagree_core.pipeline import clustering as clusterings
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.cache import Cache
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.pipeline.settings import Settings
from clustagree_core.prepare.prepared import Prepared, prepare
from clustagree_core.prepare.quality import SampleQuality, sample_quality
from clustagree_core.progress import Progress
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.names import made_unique

MAX_STORED_LABELS = 2 * 10**9  # runs x items, a byte each
_METHODS_KEPT = 24
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Stored:
    prepared: Prepared
    clusterings: dict[str, Ints | InputError]  # by method
    structure: Structure
    separation: Separation | None
    runs: Ints
    sigma: float | None  # the estimate that the runs were made with


@dataclass(frozen=True, eq=False)
class Study:
    """Inputs and settings, from which each stage is computed when it is first asked for.

    A study never changes, so a job can work on one while its user sets up the next. Studies that
    share a cache share every stage whose inputs are equal, and no other.
    """

    inputs: Inputs
    settings: Settings
    cache: Cache = field(default_factory=Cache)
    workers: Workers = field(default_factory=Workers)

    def changed(self, **options: Any) -> Self:
        return replace(self, settings=self.settings.changed(**options))

    @cached_property
    def key(self) -> str:
        return fingerprint(self.inputs.key, self.inputs.annotations_key, self.settings)

    @cached_property
    def prepared(self) -> Prepared:
        inputs, options = self.inputs, self.settings.preparation
        wanted = inputs.genes.ids if inputs.genes else ()
        return self.cache.get(
            "prepared",
            self._prepared_key,
            lambda: prepare(inputs.table, inputs.design, options, wanted),
        )

    @property
    def sample_quality(self) -> SampleQuality:
        table, design, options = self.inputs.table, self.inputs.design, self.settings.preparation
        key = self._prepared_key
        return self.cache.get("quality", key, lambda: sample_quality(table, design, options))

    @property
    def unassigned_marks(self) -> list[str]:
        """The outside labels that often stand for "no class", and those already marked so."""
        classes = {str(name) for _, _, names in self.outside_labels for name in names}
        usual = {name for name in classes if name.casefold() in clusterings.USUALLY_UNASSIGNED}
        return sorted(usual.union(self.settings.unassigned))

    @cached_property
    def reference_choice(self) -> MethodChoice:
        return parse_method(self.settings.reference)

    @cached_property
    def compared_methods(self) -> tuple[str, ...]:
        if self.settings.compare or self.inputs.labels:
            return self.settings.compare
        if self.reference_choice.method.name != "kmeans":
            return ("kmeans",)
        return ("pam",) if parse_method("pam").fits(len(self.prepared.values)) else ("clara",)

    def check(self) -> None:
        """Raise for bad input now, not after long work."""
        clusterings.check_clusterable(self.prepared, self.reference_choice, self.settings.k)
        for method in self.compared_methods:
            clusterings.check_k(self.prepared, parse_method(method), self.settings.k)
        _ = self.outside_labels, self.model
        most = MAX_STORED_LABELS // len(self.prepared.values)
        if self.settings.runs > most:
            raise InputError(
                f"At most {most:,} runs of {len(self.prepared.values):,} {self.prepared.items} can "
                f"be stored. Ask for fewer runs, or filter the {self.prepared.items}."
            )

    @cached_property
    def reference(self) -> Clustering:
        choice, name = self.reference_choice, self.settings.reference
        labels = self._method_labels(choice)
        if isinstance(labels, InputError):
            raise InputError(str(labels))
        numbered = self.cache.get(
            "reference",
            fingerprint(self.prepared.key, labels, name),
            lambda: clusterings.as_reference(name, choice.title, labels, self.prepared),
        )
        return replace(numbered, cluster_names=self.settings.cluster_names)

    @cached_property
    def reference_key(self) -> str:
        """Equal for studies whose reference clusters are equal."""
        return self._method_key(self.reference_choice)

    @cached_property
    def compared(self) -> tuple[dict[str, Clustering], dict[str, str]]:
        """The compared clusterings by name; and the methods that failed, with their reasons."""
        methods, outside = self.compared_methods, self.outside_labels
        names = iter(made_unique([*methods, *(name for name, _, _ in outside)]))
        found, failed = {}, {}
        for choice in map(parse_method, methods):
            name, labels = next(names), self._method_labels(choice)
            if isinstance(labels, InputError):
                failed[name] = str(labels)
            else:
                found[name] = clusterings.from_method(name, choice.title, labels, self.reference)
        for name, (_, codes, classes) in zip(names, outside, strict=True):
            found[name] = clusterings.from_outside(name, codes, classes, self.reference)
        return found, failed

    @cached_property
    def model(self) -> Perturbation:
        return choose_model(self.settings.perturbation, self.prepared, self.settings.sigma)

    @property
    def estimated_sigma(self) -> float:
        if self.prepared.noise is not None:
            return float(self.prepared.noise.mean())
        if self.settings.sigma is None and (store := self.cache.peek("runs", self.runs_key)):
            return float(store.plan.sigma)  # saved runs keep theirs
        return estimate_noise(self.prepared.values, self.reference.labels, self.prepared.features)

    @property
    def sigma(self) -> float:
        given = self.settings.sigma
        if self.model is REPEAT and self.prepared.scatter:
            given = float(self.prepared.scatter.deviations.mean())
        return (self.estimated_sigma if given is None else given) * self.settings.sigma_factor

    @property
    def structure(self) -> Structure:
        prepared, seed = self.prepared, self.settings.seed
        return self.cache.get(
            "structure",
            self._structure_key,
            lambda: check_structure(prepared.values, standardized=prepared.standardized, seed=seed),
        )

    @property
    def separation(self) -> Separation:
        labels = self.reference.labels
        return self.cache.get(
            "separation", self._separation_key, lambda: self.separation_of(labels)
        )

    def separation_of(self, labels: Ints, rows: Ints | slice = ALL) -> Separation:
        if not self.structure.present:
            return one_cloud(labels)
        values, seed = self.prepared.values[rows], self.settings.seed
        if self.prepared.items == "genes":
            return judge_separation(values, labels, seed)
        # Standardising flattens a cloud, which would then pass. Genes differ too much in size.
        unscaled = values * self.prepared.spreads[rows, np.newaxis]
        sources = self.inputs.design.group_of()[self.prepared.kept[rows]]
        return judge_separation(unscaled, labels, seed, sources=sources)

    @cached_property
    def plan(self) -> RunPlan:
        return self.plan_around(self.reference.labels)

    def plan_around(
        self, labels: Ints, rows: Ints | slice = ALL, estimate: float | None = None
    ) -> RunPlan:
        """The runs for these clusters of the items in `rows`."""
        prepared, settings, values = self.prepared, self.settings, self.prepared.values[rows]
        sigma: float | Floats
        if settings.sigma is not None:
            sigma = settings.sigma
        elif prepared.noise is not None:
            sigma = prepared.noise[rows]
        else:
            sigma = estimate or estimate_noise(values, labels, prepared.features)
        if self.model is COHORT and not self.reference_choice.needs_features:
            values = narrowed(values)
        scatter = prepared.scatter if self.model is REPEAT else None
        return RunPlan(
            items=prepared.items,
            values=values.astype(np.float32),
            features=prepared.features,
            standardized=prepared.standardized,
            reference=labels,
            choice=self.reference_choice,
            k=settings.k,
            starts=settings.starts,
            seed=settings.seed,
            model=self.model,
            sigma=sigma,
            factor=settings.sigma_factor,
            scatter=scatter and scatter.of_genes(rows).in_float32(),
            hidden=settings.hidden,
        )

    @cached_property
    def runs_key(self) -> str:
        """Equal for studies whose runs are equal."""
        choice, settings = self.reference_choice, self.settings
        starts = settings.starts if choice.method.cluster_copies else None
        model = self.model.name, [getattr(settings, name) for name in self.model.strength]
        return fingerprint(self.reference_key, starts, model)

    @property
    def runs(self) -> Ints:
        """The finished runs, up to the number asked for: runs x items."""
        store: RunStore | None = self.cache.peek("runs", self.runs_key)
        if store is None:
            return np.empty((0, len(self.prepared.values)), np.uint8)
        return store.labels[: self.settings.runs]

    def overall_so_far(self) -> Floats:
        """The global agreement of each finished run. Only new runs are scored."""
        key, runs = fingerprint(self.runs_key, self.settings.weights), self.runs
        known: Floats = self.cache.get("overall", key, lambda: np.empty(0))
        if len(runs) > len(known):
            weights = pair_weights(self.reference.labels, self.settings.weights)
            new = overall_agreement(self.reference.labels, runs[len(known) :], weights)
            self.cache.put("overall", key, known := np.append(known, new))
        return known[: len(runs)]

    def seconds_to_cluster(self, *methods: str) -> float:
        """Roughly how long those of these methods would take that have not been applied yet."""
        shape = self.prepared.values.shape
        return sum(
            choice.seconds(shape, self.settings.k)
            for choice in map(parse_method, methods)
            if self.cache.peek("labels", self._method_key(choice)) is None and choice.fits(shape[0])
        )

    @property
    def seconds_left(self) -> float:
        """Roughly how long `run` would take."""
        shape, missing = self.prepared.values.shape, self.settings.runs - len(self.runs)
        each = seconds_per_run(self.reference_choice, shape, self.settings.k, self.settings.starts)
        clustering = self.seconds_to_cluster(self.settings.reference, *self.compared_methods)
        each += self.model.seconds(self.prepared.items, *shape)
        return clustering + missing * each / self.workers.cores

    def run(self, progress: Progress) -> None:
        """Do all the long work that is still to do. A stop keeps the runs that finished."""
        self.check()
        progress.begin("Clustering the data")
        _ = self.compared
        store = self.cache.get("runs", self.runs_key, lambda: RunStore(self.plan))
        store.extend(self.settings.runs, self.workers, progress)

    def analysis(self) -> Analysis:
        """The result of the runs finished so far."""
        runs = self.runs
        threshold_rank(self.settings.alpha, len(runs))
        key = fingerprint(self.key, len(runs))
        return self.cache.get("analysis", key, lambda: self._analyse(runs), keep=len(ALPHAS))

    def stored(self) -> Stored:
        """The results so far that are slow to compute, or that a later release might not repeat."""
        methods = (self.settings.reference, *self.compared_methods)
        found = {m: self.cache.peek("labels", self._method_key(parse_method(m))) for m in methods}
        clusterings = {method: labels for method, labels in found.items() if labels is not None}
        store: RunStore | None = self.cache.peek("runs", self.runs_key)
        runs = self.runs if store is None else store.labels  # all, even if fewer are now asked for
        separation = self.cache.peek("separation", self._separation_key)
        sigma = self.estimated_sigma if len(runs) else None
        return Stored(self.prepared, clusterings, self.structure, separation, runs, sigma)

    def restore(self, stored: Stored) -> None:
        """Take these results for this study's own."""
        self.cache.put("prepared", self._prepared_key, stored.prepared)
        self.cache.put("structure", self._structure_key, stored.structure)
        for method, labels in stored.clusterings.items():
            self.cache.put("labels", self._method_key(parse_method(method)), labels, _METHODS_KEPT)
        if stored.separation:
            self.cache.put("separation", self._separation_key, stored.separation)
        if len(stored.runs) > len(self.runs):
            plan = self.plan_around(self.reference.labels, estimate=stored.sigma)
            self.cache.put("runs", self.runs_key, RunStore(plan, stored.runs))

    def _analyse(self, runs: Ints) -> Analysis:
        prepared, reference, (compared, failed) = self.prepared, self.reference, self.compared
        fits = np.ones(len(prepared.values), bool)
        if prepared.standardized:
            values, labels, seed = prepared.values, reference.labels, self.settings.seed
            fits = self.cache.get(
                "fits",
                self.reference_key,
                lambda: fits_centre(
                    values, prepared.noise, labels, reference.centres(values), seed
                ),
            )
        return Analysis(
            inputs=self.inputs,
            settings=self.settings,
            prepared=prepared,
            reference=reference,
            compared=compared,
            failed=failed,
            model=self.model,
            sigma=self.sigma,
            runs=runs,
            scores=self._scores(runs),
            structure=self.structure,
            separation=self.separation,
            fits=fits,
        )

    def _scores(self, runs: Ints) -> Scores:
        settings, reference = self.settings, self.reference.labels
        others = [clustering.labels for clustering in self.compared[0].values()]
        alphas = sorted({*ALPHAS, settings.alpha})
        return self.cache.get(
            "scores",
            fingerprint(self.runs_key, len(runs), settings.weights, alphas, *others),
            lambda: score(
                reference, others, runs, weights=settings.weights, alphas=alphas, seed=settings.seed
            ),
        )

    @cached_property
    def _prepared_key(self) -> str:
        return fingerprint(self.inputs.key, self.settings.preparation)

    @cached_property
    def outside_labels(self) -> list[tuple[str, Ints, list[object]]]:
        prepared, unassigned = self.prepared, self.settings.unassigned

        def encode() -> list[tuple[str, Ints, list[object]]]:
            named = (self.inputs.labels_of(each, prepared.items) for each in self.inputs.labels)
            return [
                (n, *clusterings.encode_outside(n, own, prepared, unassigned)) for n, own in named
            ]

        key = fingerprint(self._prepared_key, self.inputs.annotations_key, unassigned)
        return self.cache.get("outside labels", key, encode)

    @cached_property
    def _structure_key(self) -> str:
        return fingerprint(self.prepared.key, self.settings.seed)

    @cached_property
    def _separation_key(self) -> str:
        return fingerprint(self.reference_key, self.inputs.design)

    def _method_key(self, choice: MethodChoice) -> str:
        return fingerprint(self.prepared.key, choice, self.settings.k, self.settings.seed)

    def _method_labels(self, choice: MethodChoice) -> Ints | InputError:
        """A refusal is a result too: it may have taken as long to find."""

        def apply() -> Ints | InputError:
            k, seed = self.settings.k, self.settings.seed
            try:
                return clusterings.apply_method(self.prepared, choice, k, seed, self.workers)
            except WorkerLostError:
                raise
            except InputError as error:
                return error.with_traceback(None)

        return self.cache.get("labels", self._method_key(choice), apply, keep=_METHODS_KEPT)
