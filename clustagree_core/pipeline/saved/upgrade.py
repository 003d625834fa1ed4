"""Bringing files of earlier formats up to the present one."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.perturb.noise_level import residual_deviations
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.stored import Stored
from clustagree_core.prepare.prepared import Prepared, prepare
from clustagree_core.read.inputs import Inputs


def from_version_1(stored: Stored, inputs: Inputs, settings: Settings) -> Stored:
    """It lacks the items' spreads, the replicates' residuals and tests, and the runs' noise."""
    prepared, labels = stored.prepared, stored.clusterings.get(str(settings.reference))
    sigma = None
    if isinstance(labels, np.ndarray):  # its estimate made no allowance for the centres
        compact = np.unique(labels, return_inverse=True)[1]
        sigma = float(residual_deviations(prepared.values, compact, prepared.features).mean())
    with suppress(InputError):  # what it does hold opens all the same
        prepared = _completed(prepared, inputs, settings)
    return replace(stored, prepared=prepared, sigma=sigma)


def note_of_version_1(note: str) -> str:
    """It marks cautions in their text."""
    text = note.removeprefix("Caution: ")
    return note if text == note else Caution(text)


def _completed(prepared: Prepared, inputs: Inputs, settings: Settings) -> Prepared:
    if settings.items == "genes":  # the saved genes are kept, whichever a filter would keep now
        settings = replace(settings, fdr=1, top=None)
    fresh = prepare(inputs, settings)
    if fresh.features != prepared.features or not np.isin(prepared.kept, fresh.kept).all():
        return prepared
    rows = np.searchsorted(fresh.kept, prepared.kept)
    scatter = fresh.scatter and fresh.scatter.of_genes(rows)
    return replace(prepared, spreads=fresh.spreads[rows], scatter=scatter, tests=fresh.tests)
