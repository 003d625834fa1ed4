"""Noticing settings that were edited in a saved file, and so would mislabel its results.

This catches a mistake, not a forgery: anyone can compute the digests.
"""

import json
import re
import zipfile
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from clustagree_core._support.hashing import fingerprint
from clustagree_core._support.options import declared
from clustagree_core._support.wording import joined
from clustagree_core.errors import InputError
from clustagree_core.methods import as_text, parse_method
from clustagree_core.pipeline.saved.manifest import MANIFEST, Manifest
from clustagree_core.pipeline.settings import Settings

_STORED_STAGES = ("prepare", "cluster", "run")  # later ones are computed on opening
_FILLING_K = ("kmeans", "pam", "clara", "ward")  # other methods may leave a cluster empty
_MODELS_OF_VERSION_1 = ("noise", "missing", "resample")
# Where the steps of version 1 quote a setting, and in which format.
_QUOTED_IN_VERSION_1 = {
    "floor": (r"Raised values below (\S+) to", "g"),
    "ceiling": (r"Lowered values above (\S+) to", "g"),
    "min_fold": (r"Set aside .* no more than a (\S+)-fold", "g"),
    "min_range": (r"Set aside .* a range of no more than (\S+):", "g"),
    "top": (r"Set aside .* than the top (\S+):", ","),
    "fdr": (r"Set aside .* \(F-test, FDR (\S+)\)", "g"),
    "max_missing": (r"Set aside .* more than (\S+) of values missing", ".0%"),
}


def with_digests(saved: Manifest) -> Manifest:
    return replace(saved, digests=_digests(saved, Settings().changed(**saved.settings)))


def refuse_if_edited(name: str, saved: Manifest, archive: zipfile.ZipFile) -> None:
    settings = Settings().changed(**saved.settings)
    if saved.digests:
        now = _digests(saved, settings)
        edited = [key for key in now | saved.digests if now.get(key) != saved.digests.get(key)]
    elif saved.prepared is None:
        return
    else:
        edited = list(_unlike_the_labels(saved, settings, archive))
    if saved.version == 1:
        edited += _unlike_version_1(saved, settings)
    if edited:
        raise InputError(
            f"{name} was edited after it was saved: its results were not made with the "
            f"{joined([repr(key) for key in dict.fromkeys(edited)])} now in its {MANIFEST}. Open "
            "the original file, and change settings on the pages or with the command's options."
        )


def _digests(saved: Manifest, settings: Settings) -> dict[str, str]:
    """Options at their default are left out, so that a release can add one."""
    options = settings.options()
    decisive = {
        name: options[name]
        for name, option in declared(Settings).items()
        if option.stage in _STORED_STAGES and options[name] != option.default
    }
    decisive |= {"block": saved.block, "clustered": saved.clustered}
    return {name: fingerprint(json.dumps(value))[:12] for name, value in decisive.items()}


def _unlike_the_labels(
    saved: Manifest, settings: Settings, archive: zipfile.ZipFile
) -> Iterator[str]:
    reference, compared = as_text(settings.reference), set(map(as_text, settings.compared))
    if not compared and not saved.labels:
        compared = (
            {"pam", "clara"} if parse_method(reference).method.name == "kmeans" else {"kmeans"}
        )
    # The reference is written first, unless the cache had let go of its labels.
    if reference in saved.clustered[1:] or not (
        reference in saved.clustered or compared.issuperset(saved.clustered)
    ):
        yield "reference"
    with archive.open("clusterings.npy") as member:
        clusterings = np.lib.format.read_array(member, allow_pickle=False)
    for choice, labels in zip(map(parse_method, saved.clustered), clusterings, strict=True):
        if not choice.chooses_k:
            found, asked = len(np.unique(labels)), choice.n_clusters(settings.k or 0)
            if found > asked or (found < asked and choice.method.name in _FILLING_K):
                yield "k"


def _unlike_version_1(saved: Manifest, settings: Settings) -> Iterator[str]:
    """Its steps tell how the data was prepared. The seed and the noise left no trace in it."""
    assert saved.prepared
    prepared, steps = saved.prepared, "\n".join(saved.prepared.steps)
    for name, (pattern, style) in _QUOTED_IN_VERSION_1.items():
        quoted, value = re.search(f"^{pattern}", steps, re.MULTILINE), getattr(settings, name)
        if value is None:
            fits = not quoted or (name == "floor" and prepared.scale == "linear")  # it finds one
        else:  # a filter that sets nothing aside is not mentioned
            fits = quoted[1] == format(value, style) if quoted else name not in ("floor", "ceiling")
        if not fits:
            yield name
    of_genes = settings.items == "genes"
    n_genes = len(prepared.features.samples)
    if of_genes:
        n_genes = sum(not note or note.endswith(" filled") for note in prepared.notes)
    holds = {
        "items": len(prepared.notes) == len(saved.table.ids if of_genes else saved.table.columns),
        "scale": settings.scale in ("auto", prepared.scale),
        "top": n_genes <= (settings.top or n_genes),
        "standardize": settings.standardize == ("\nStandardised each of" in steps),
        "replicates": settings.replicates or "\nAveraged replicates" not in steps,
        "merge_repeats": settings.merge_repeats or "with a repeated id" not in steps,
        "ordered": not of_genes or settings.ordered in (None, "in order of time" in steps),
        "min_amplitude": settings.min_amplitude is None,
        "perturbation": settings.perturbation in _MODELS_OF_VERSION_1,
    }
    yield from (name for name, true in holds.items() if not true)
