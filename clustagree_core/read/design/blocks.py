"""Blocks: sheet columns such as batch or donor, which shift samples but are not what is studied."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core._support.wording import words_of

NONE = "none"
_NUMBERED = r"s?\d*(?: (?:id|no|number|num|name|code|ch\d))?"
_INDIVIDUAL = re.compile(
    r"(?!.*\bof\b)(?:.* )?(?:donor|patient|subject|participant|volunteer|individual|animal|mouse)"
    + _NUMBERED
)
_BATCH = re.compile(
    rf".*\bbatch(?:es|\d*)\b.*|(?:.* )?(?:(?:tmt)?plex|litter|block|pair){_NUMBERED}"
)
_TECHNICAL = re.compile(
    r"\b(?:lane|run|flow ?cell|plate|slide|chip|date|operator|site|lab|cent(?:re|er)|hospital"
    r"|institution|platform)s?\d*\b"
)
_INBORN = re.compile(r"\b(?:genotype|strain|sex|gender)\b")


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    levels: Ints  # for each column of the table; a blank is a level too
    asked: bool  # by the user, and not only by its name


def is_individual(heading: str) -> bool:
    return bool(_INDIVIDUAL.fullmatch(words_of(heading)))


def is_block(heading: str) -> bool:
    return is_individual(heading) or bool(_BATCH.fullmatch(words_of(heading)))


def is_batch(heading: str) -> bool:
    """Whether it tells how samples were handled, so that clusters should not follow it."""
    words = words_of(heading)
    return bool(_BATCH.fullmatch(words) or _TECHNICAL.search(words))


def block_names(headings: Iterable[str], asked: Sequence[str]) -> list[str]:
    """Those named like blocks, unless `none` is asked for, and those asked for."""
    return [h for h in headings if h in asked or (is_block(h) and NONE not in asked)]


def advice(heading: str) -> str:
    return f"Unless it is what you study, remove it as a block (--block {shlex.quote(heading)})."


def blocks_among(facts: pd.DataFrame, asked: Sequence[str]) -> list[Block]:
    """Mouse 1 of one genotype is not mouse 1 of another."""
    inborn = [heading for heading in facts if _INBORN.search(words_of(heading))]

    def levels(name: str) -> Ints:
        parts = dict.fromkeys([name, *inborn * is_individual(name)])
        return np.asarray(facts.groupby(list(parts), sort=False, dropna=False).ngroup())

    return [Block(name, levels(name), name in asked) for name in block_names(facts, asked)]
