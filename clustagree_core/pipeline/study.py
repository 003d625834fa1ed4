"""The one pipeline behind the pages, the command and the API: the stages, with a cache around."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.cache import Cache
from clustagree_core._support.hashing import fingerprint
from clustagree_core._support.parallel import Workers
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.agreement.measures import pair_weights
from clustagree_core.errors import InputError, WorkerLostError
from clustagree_core.judge import stopping
from clustagree_core.judge.baseline import overall_agreement
from clustagree_core.judge.comparison import Scores, overall_p_values, score
from clustagree_core.judge.separation import Separation, one_cloud
from clustagree_core.judge.structure import Structure
from clustagree_core.judge.thresholds import ALPHAS, threshold_rank
from clustagree_core.methods import MethodSpec, as_text, parse_method
from clustagree_core.methods.base import MAX_CLUSTERS, MethodChoice
from clustagree_core.perturb.models import REPEAT, choose_model
from clustagree_core.perturb.plan import Perturbation, RunPlan
from clustagree_core.perturb.runner import RunStore
from clustagree_core.pipeline import checks, clustering, keys, stages
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.stages import Fit
from clustagree_core.pipeline.stored import Stored
from clustagree_core.prepare.prepared import Prepared, prepare
from clustagree_core.prepare.quality import SampleQuality, sample_quality
from clustagree_core.progress import Progress
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.names import made_unique

RUNS = "runs"  # the cache's stage


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Inputs and settings, from which each stage is computed when it is first asked for.

    A study never changes, so a job can work on one while its user sets up the next. Studies that
    share a cache share every stage whose inputs are equal, and no other. Labels and runs stay in
    the cache for as long as it lives, unless a memory budget releases them.
    """

    inputs: Inputs
    settings: Settings
    cache: Cache = field(default_factory=Cache)
    workers: Workers = field(default_factory=Workers)

    def __repr__(self) -> str:
        name, settings = self.inputs.table.name, self.settings
        return f"<Study of {name}: K = {settings.k}, by {self.reference_choice.title}>"

    def changed(self, **options: Any) -> Self:
        return replace(self, settings=self.settings.changed(**options))

    @cached_property
    def key(self) -> str:
        return keys.of_study(self.inputs, self.settings)

    # Preparing

    @cached_property
    def prepared_key(self) -> str:
        return keys.of_prepared(self.inputs, self.settings)

    @cached_property
    def prepared(self) -> Prepared:
        return self.cache.get(
            "prepared", self.prepared_key, lambda: prepare(self.inputs, self.settings)
        )

    @property
    def sample_quality(self) -> SampleQuality:
        return self.cache.get(
            "quality", self.prepared_key, lambda: sample_quality(self.inputs, self.settings)
        )

    @property
    def structure(self) -> Structure:
        prepared, seed = self.prepared, self.settings.seed
        return self.cache.get(
            "structure",
            keys.of_structure(prepared, self.settings),
            lambda: stages.find_structure(prepared, seed),
            keep=None,
        )

    def check(self) -> None:
        """Raise for bad input now, not after long work."""
        prepared, settings = self.prepared, self.settings
        checks.check_clusterable(prepared, self.reference_choice, settings.k)
        for method in self.compared_methods:
            checks.check_k(prepared, parse_method(method), settings.k)
        checks.check_room(prepared, self.reference_choice, self._looks[0])
        _ = self.outside_labels, self.model

    # Clustering

    @cached_property
    def reference_choice(self) -> MethodChoice:
        return parse_method(self.settings.reference)

    @property
    def k(self) -> int:
        """As given, or else as many as the reference found."""
        checks.check_k_given(self.reference_choice, self.settings.k)
        return self.settings.k or int(np.clip(len(self.reference.clusters), 2, MAX_CLUSTERS))

    @cached_property
    def compared_methods(self) -> tuple[MethodSpec, ...]:
        if self.settings.compare or self.inputs.labels:
            return self.settings.compared
        if self.reference_choice.method.name != "kmeans":
            return ("kmeans",)
        return ("pam",) if parse_method("pam").fits(len(self.prepared.values)) else ("clara",)

    def labels_key(self, choice: MethodChoice) -> str:
        k = None if choice.chooses_k else self.k
        return keys.of_labels(self.prepared, self.settings, choice, k)

    @cached_property
    def reference_key(self) -> str:
        """Equal for studies whose reference clusters are equal."""
        return self.labels_key(self.reference_choice)

    def fit_so_far(self, choice: MethodChoice) -> Fit | InputError | None:
        found: Fit | InputError | None = self.cache.peek("labels", self.labels_key(choice))
        return found

    def fit(self, choice: MethodChoice) -> Fit | InputError:
        """A refusal is a result too: it may have taken as long to find."""

        def apply() -> Fit | InputError:
            k, seed = 0 if choice.chooses_k else self.k, self.settings.seed
            try:
                if k == MAX_CLUSTERS and not self.settings.k:
                    checks.check_can_match(choice, len(self.reference.clusters))
                return stages.fit_method(self.prepared, choice, k, seed, self.workers)
            except WorkerLostError:
                raise
            except InputError as error:
                return error.with_traceback(None)

        return self.cache.get("labels", self.labels_key(choice), apply, keep=None)

    @cached_property
    def _as_found(self) -> Clustering:
        """The reference before the user's order. Runs and all else that is stored rest on it."""
        choice, name = self.reference_choice, str(self.settings.reference)
        fit = self.fit(choice)
        if isinstance(fit, InputError):
            raise InputError(str(fit)) from fit.__cause__
        numbered = self.cache.get(
            "reference",
            fingerprint(self.prepared.key, fit.labels, name),
            lambda: clustering.as_reference(name, choice.title, fit.labels, self.prepared),
        )
        return replace(numbered, cluster_names=self.settings.cluster_names)

    @cached_property
    def order(self) -> list[int]:
        """For each reference cluster, the number that the settings know it by, from 0."""
        found = self._as_found.clusters
        return list(dict.fromkeys([c for c in self.settings.first_clusters if c in found] + found))

    @cached_property
    def reference(self) -> Clustering:
        return self._as_found.reordered(self.order)

    def names_option(self, names: Mapping[int, str]) -> list[str]:
        """The setting that gives the reference's clusters these names. Blank ones are dropped."""
        return [f"{self.order[at] + 1}={name}" for at, name in names.items() if name.strip()]

    @cached_property
    def outside_labels(self) -> list[tuple[str, Ints, list[object]]]:
        """For each set of the user's labels: its name, the items' codes, and each code's class."""
        return self.cache.get(
            "outside labels",
            fingerprint(self.prepared_key, self.inputs.annotations_key, self.settings.unassigned),
            lambda: clustering.outside_labels(self.inputs, self.prepared, self.settings.unassigned),
        )

    @cached_property
    def compared(self) -> tuple[dict[str, Clustering], dict[str, str]]:
        """The compared clusterings by name; and the methods that failed, with their reasons."""
        methods, outside = self.compared_methods, self.outside_labels
        names = iter(made_unique([*map(str, methods), *(name for name, _, _ in outside)]))
        found, failed = {}, {}
        for choice in map(parse_method, methods):
            name, fit = next(names), self.fit(choice)
            if isinstance(fit, InputError):
                failed[name] = str(fit)
            else:
                title = name if choice.method.own else choice.title
                found[name] = clustering.from_method(name, title, fit.labels, self.reference)
        for name, (_, codes, classes) in zip(names, outside, strict=True):
            found[name] = clustering.from_outside(name, codes, classes, self.reference)
        return found, failed

    @cached_property
    def separation_key(self) -> str:
        return fingerprint(self.reference_key, self.inputs.sources)

    @property
    def separation(self) -> Separation:
        def judge() -> Separation:
            return self.separation_of(self.prepared, self._as_found.labels)

        return self.cache.get("separation", self.separation_key, judge, keep=None).reordered(
            self.order
        )

    def separation_of(self, prepared: Prepared, labels: Ints) -> Separation:
        if not self.structure.present:
            return one_cloud(labels)
        return stages.separate_clusters(prepared, labels, self.inputs.sources, self.settings.seed)

    # The runs

    @cached_property
    def model(self) -> Perturbation:
        return choose_model(self.settings.perturbation, self.prepared, self.settings.sigma)

    @cached_property
    def runs_key(self) -> str:
        """Equal for studies whose runs are equal."""
        choice, model = self.reference_choice, self.model.name
        return keys.of_runs(self.reference_key, self.settings, choice, model)

    @property
    def run_store(self) -> RunStore | None:
        store: RunStore | None = self.cache.peek(RUNS, self.runs_key)
        return store

    @property
    def _looks(self) -> list[int]:
        settings, prepared = self.settings, self.prepared
        if settings.fixed_runs:
            return [settings.fixed_runs]
        k = settings.k or MAX_CLUSTERS
        return stopping.looks(settings.alpha, stages.seconds_per_run(prepared, settings, k))

    @property
    def wanted_runs(self) -> int:
        """As given; or else the first look that is still to come, or that settles the verdicts."""
        *early, last = self._looks
        finished = self.run_store.labels if self.run_store else ()
        return next((n for n in early if len(finished) < n or self._settles(finished[:n])), last)

    def _settles(self, runs: Any) -> bool:
        """So far as is known: a method that has not been applied yet is not waited for."""
        if any(self.fit_so_far(parse_method(method)) is None for method in self.compared_methods):
            return True
        settings, others = self.settings, [other.labels for other in self.compared[0].values()]
        p_values = self.cache.get(
            "p-values",
            keys.of_scores(self.runs_key, settings, len(runs), *others),
            lambda: overall_p_values(self.reference.labels, others, runs, settings.weights),
            keep=None,
        )
        return stopping.are_settled(p_values, settings.alpha, len(runs))

    @property
    def runs(self) -> Ints:
        """The finished runs, up to the number asked for: runs x items."""
        if (store := self.run_store) is None:
            return np.empty((0, len(self.prepared.values)), self.reference_choice.label_type)
        return store.labels[: self.wanted_runs]

    @property
    def noise_level(self) -> float | Floats:
        """As estimated. Runs keep the estimate that they began with."""
        if self.prepared.noise is None and (store := self.run_store) and store.sigma is not None:
            return store.sigma
        return stages.noise_level(self.prepared, self._as_found.labels)

    @property
    def sigma(self) -> float:
        """The mean size of the errors that the runs add."""
        level: float | Floats | None = self.settings.sigma
        if self.model == REPEAT and self.prepared.scatter:
            level = self.prepared.scatter.deviations
        elif level is None:
            level = self.noise_level
        return float(np.mean(level)) * self.settings.sigma_factor

    @property
    def plan(self) -> RunPlan:
        labels, fit = self._as_found.labels, self.fit(self.reference_choice)
        assert isinstance(fit, Fit)  # or there would be no reference
        numbered = replace(fit, labels=labels)
        return stages.plan_runs(self.prepared, self.settings, numbered, self.noise_level)

    def run(self, progress: Progress | None = None) -> None:
        """Do all the long work that is still to do. A stop keeps the runs that finished."""
        progress, choice = progress or Progress(), self.reference_choice
        self.check()
        progress.begin("Clustering the data")
        _ = self.compared
        empty = RunStore(self.runs, float(np.mean(self.noise_level)))
        store = self.cache.get(RUNS, self.runs_key, lambda: empty, keep=None)
        plan, reached = self.plan, 0
        while (wanted := self.wanted_runs) > reached and not progress.stop_requested:
            checks.check_room(self.prepared, choice, wanted, len(self.reference.clusters))
            store.extend(plan, reached := wanted, self.workers, progress)

    def overall_so_far(self) -> Floats:
        """The global agreement of each finished run. Only new runs are scored."""
        key, runs = fingerprint(self.runs_key, self.settings.weights), self.runs
        known: Floats = self.cache.get("overall", key, lambda: np.empty(0))
        if len(runs) > len(known):
            labels = self.reference.labels[clustered := self.reference.labels != UNLABELLED]
            weights = pair_weights(labels, self.settings.weights)
            new = overall_agreement(labels, runs[len(known) :, clustered], weights)
            self.cache.put("overall", key, known := np.append(known, new))
        return known[: len(runs)]

    # The result

    def analysis(self) -> Analysis:
        """The result of the runs finished so far."""
        runs = self.runs
        threshold_rank(self.settings.alpha, len(runs))
        key = fingerprint(self.key, len(runs))
        return self.cache.get("analysis", key, lambda: self._analyse(runs), keep=len(ALPHAS))

    def _analyse(self, runs: Ints) -> Analysis:
        prepared, reference, (compared, failed) = self.prepared, self.reference, self.compared
        if (unclustered := reference.labels == UNLABELLED).any():
            rows = np.flatnonzero(~unclustered)
            prepared, runs = prepared.only(rows, f"no cluster by {reference.title}"), runs[:, rows]
            reference, compared = (
                reference.only(rows),
                {n: c.only(rows) for n, c in compared.items()},
            )
        labels, seed = reference.labels, self.settings.seed
        return Analysis(
            inputs=self.inputs,
            settings=Settings(**self.settings.options()),  # a result holds no code
            prepared=prepared,
            reference=reference,
            compared=compared,
            failed=failed,
            model=self.model,
            sigma=self.sigma,
            runs=runs,
            scores=self._scores(labels, [other.labels for other in compared.values()], runs),
            structure=self.structure,
            separation=self.separation,
            fits=self.cache.get(
                "fits", self.reference_key, lambda: stages.fitting_items(prepared, labels, seed)
            ),
            stored=self.stored(),
        )

    def _scores(self, reference: Ints, others: list[Ints], runs: Ints) -> Scores:
        settings, alphas = self.settings, sorted({*ALPHAS, self.settings.alpha})
        return self.cache.get(
            "scores",
            (keys.of_scores(self.runs_key, settings, len(runs), *others), *alphas),
            lambda: score(
                reference, others, runs, weights=settings.weights, alphas=alphas, seed=settings.seed
            ),
        )

    def stored(self) -> Stored:
        """What there is so far. It has all the runs, even if fewer are now asked for."""
        clusterings: dict[str, Ints | InputError] = {}
        for method in (self.settings.reference, *self.compared_methods):
            if (fit := self.fit_so_far(parse_method(method))) is not None:
                found = fit.labels if isinstance(fit, Fit) else InputError(str(fit))
                clusterings[as_text(method)] = found
        separation, store = self.cache.peek("separation", self.separation_key), self.run_store
        runs, sigma = (self.runs, None) if store is None else (store.labels, store.sigma)
        return Stored(self.prepared, clusterings, self.structure, separation, runs, sigma)

    def restore(self, stored: Stored) -> None:
        """Take these results for this study's own."""
        keep = partial(self.cache.put, keep=None)
        keep("prepared", self.prepared_key, stored.prepared)
        keep("structure", keys.of_structure(stored.prepared, self.settings), stored.structure)
        for method, labels in stored.clusterings.items():
            fit = labels if isinstance(labels, InputError) else Fit(labels)
            keep("labels", self.labels_key(parse_method(method)), fit)
        if stored.separation:
            keep("separation", self.separation_key, stored.separation)
        if len(stored.runs) > len(self.runs):
            keep(RUNS, self.runs_key, RunStore(stored.runs, stored.sigma))
