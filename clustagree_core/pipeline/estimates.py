"""Roughly how long a study's remaining work would take."""

from clustagree_core.methods import MethodSpec, parse_method
from clustagree_core.pipeline.stages import seconds_per_run
from clustagree_core.pipeline.study import Study


def seconds_to_cluster(study: Study, *methods: MethodSpec) -> float:
    """For those of these methods that have not been applied yet."""
    shape = study.prepared.values.shape
    return sum(
        choice.seconds_for_data(shape, study.k)
        for choice in map(parse_method, methods)
        if study.fit_so_far(choice) is None and choice.fits(shape[0])
    )


def seconds_left(study: Study) -> float:
    """For `study.run`."""
    settings = study.settings
    each = seconds_per_run(study.prepared, settings, study.k)
    clustering = seconds_to_cluster(study, settings.reference, *study.compared_methods)
    return clustering + (study.wanted_runs - len(study.runs)) * each / study.workers.cores
