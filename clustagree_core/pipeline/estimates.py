"""Roughly how long a study's remaining work would take."""

from clustagree_core.methods import MethodSpec, parse_method
from clustagree_core.perturb.plan import seconds_per_run
from clustagree_core.pipeline.study import Study


def seconds_to_cluster(study: Study, *methods: MethodSpec) -> float:
    """For those of these methods that have not been applied yet."""
    shape = study.prepared.values.shape
    return sum(
        choice.seconds(shape, study.k)
        for choice in map(parse_method, methods)
        if study.fit_so_far(choice) is None and choice.fits(shape[0])
    )


def seconds_left(study: Study) -> float:
    """For `study.run`."""
    settings, shape = study.settings, study.prepared.values.shape
    each = seconds_per_run(study.reference_choice, shape, study.k, settings.starts)
    each += study.model.seconds(study.prepared.items, *shape)
    clustering = seconds_to_cluster(study, settings.reference, *study.compared_methods)
    return clustering + (settings.runs - len(study.runs)) * each / study.workers.cores
