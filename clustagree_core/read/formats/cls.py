"""GenePattern's and GSEA's CLS files: a class for each sample, by position."""

import re

from clustagree_core._support.wording import Caution, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.grids.grid import Row
from clustagree_core.read.grids.source import Source


def is_cls(head: list[Row]) -> bool:
    """Whether the file opens with `38 2 1` and a line of class names, or with `#numeric`."""
    lines = [" ".join(row).split() for row in head[:10] if any(row)]
    opening = "\n".join(map(" ".join, lines[:2]))
    return re.match(r"\d+ \d+ 1\n#|#numeric\n", opening) is not None


def read_cls(source: Source) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The labels, and any caution about them."""
    lines = [line for line in source.utf8().decode().splitlines() if line.strip()]
    if "#numeric" in lines[0]:
        raise InputError(
            f"{source.name} is a continuous CLS file, which has measurements and no classes. "
            "Give a file with a class for each sample."
        )
    count = int(re.findall(r"\d+", lines[0])[0])
    classes, labels = "".join(lines[1:2]).lstrip("# \t").split(), " ".join(lines[2:]).split()
    if len(labels) != count or not labels:
        raise InputError(
            f"{source.name} announces {count:,} samples on its first line but has "
            f"{len(labels):,} labels. Give one label for each sample."
        )
    used = list(dict.fromkeys(labels))
    codes = [[str(first + i) for i in range(len(classes))] for first in (0, 1)]
    # Labels are the names themselves, or count them from 0 or 1, or follow them in order of use.
    for spelling in (classes, *codes, used):
        if set(used) <= set(spelling) and len(spelling) == len(classes):
            names = dict(zip(spelling, classes, strict=True))
            disputed = spelling in codes and spelling != classes and used != spelling[: len(used)]
            notes = (_dispute(source.name, used, names),) if disputed else ()
            return tuple(names[label] for label in labels), notes
    return tuple(labels), ()


def _dispute(file: str, used: list[str], names: dict[str, str]) -> Caution:
    in_order = zip(used, names.values(), strict=False)
    code, other = next((code, name) for code, name in in_order if names[code] != name)
    return Caution(
        f"In {file}, {code} was read as {quoted(names[code])}, as GenePattern does. GSEA names "
        f"classes in order of first use, and reads it as {quoted(other)}. To be sure, write the "
        "classes' names in place of the numbers."
    )
