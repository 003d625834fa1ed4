"""How often a clustering that differs by chance alone is judged `disagree`, or flagged."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.validation.experiments import experiments, judge
from benchmarks.validation.intervals import of_mean, of_pairs
from clustagree_core._support.arrays import Floats
from clustagree_core.judge.verdict import DISAGREE, Verdict
from clustagree_core.pipeline.study import Study

FRESH = 80
PAPER_NOISE = 0.4
MEASURES = ("`disagree`", "genes flagged", "genes `moved`")
MODELS: dict[str, dict[str, Any]] = {
    "`noise`": {},
    "`repeat`, 3 replicates": {"replicates": 3},
    "`missing`": {"perturbation": "missing"},
    "`resample`": {"perturbation": "resample"},
}
REPEATS = (  # blended, noise, models
    (False, 0.4, tuple(MODELS)),
    (False, 0.6, tuple(MODELS)[:2]),
    (True, 0.2, tuple(MODELS)[:2]),
    (True, 0.4, tuple(MODELS)[:2]),
)


def alarms(verdicts: Sequence[Verdict]) -> Floats:
    """Verdicts x `MEASURES`."""
    n_genes = len(verdicts[0].flags)
    return np.array(
        [
            (verdict.word == DISAGREE, verdict.n_flagged / n_genes, verdict.n_moved / n_genes)
            for verdict in verdicts
        ]
    )


def fresh_rates(study: Study, count: int = FRESH) -> Floats:
    """`MEASURES` over the runs that would come after the stored ones."""
    stored = study.wanted_runs
    fresh = list(study.plan.run(range(stored, stored + count)))
    rates: Floats = alarms(judge(study, fresh)).mean(axis=0)
    return rates


def fresh_rows() -> Iterator[dict[str, object]]:
    for model, options in MODELS.items():
        rates = np.array([fresh_rates(study) for study in experiments(PAPER_NOISE, **options)])
        yield {"perturbation": model, **dict(zip(MEASURES, map(of_mean, rates.T), strict=True))}


def repeat_rows() -> Iterator[dict[str, object]]:
    for blended, noise, models in REPEATS:
        for model in models:
            studies = experiments(noise, blended=blended, **MODELS[model])
            yield {
                "profiles, noise": f"{'blended' if blended else 'distinct'}, {noise}",
                "perturbation": model,
                **_against_each_other(studies),
            }


def _against_each_other(studies: Sequence[Study]) -> dict[str, object]:
    clusterings = [study.reference.labels for study in studies]
    verdicts = [judge(study, clusterings) for study in studies]
    itself = np.eye(len(studies), dtype=bool)
    rates = np.stack([alarms(own) for own in verdicts])
    rates[itself] = np.nan
    of_runs = [own[0].comparison.baseline.overall for own in verdicts]
    of_repeats = np.array([[v.comparison.agreement.overall for v in own] for own in verdicts])
    return {
        **{name: of_pairs(rates[..., at]) for at, name in enumerate(MEASURES)},
        "mean agreement: run, repeat": f"{np.mean(of_runs):.3f}, {of_repeats[~itself].mean():.3f}",
    }
