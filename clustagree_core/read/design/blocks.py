"""Blocks: sheet columns such as batch or donor, which shift samples but are not what is studied."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core.read.column_kinds import words_of

NONE = "none"
_NUMBERED = r"s?\d*(?: (?:id|no|number|num|name|code))?"
_INDIVIDUAL = re.compile(
    rf"(?:donor|patient|subject|participant|individual|animal|mouse){_NUMBERED}"
)
_BATCH = re.compile(rf"(?:.* )?(?:batch|batches|plex|tmt ?plex|litter|block|pair){_NUMBERED}")
_TECHNICAL = re.compile(r"\b(?:lane|run|flow ?cell|plate|slide|chip|date|operator|site|lab)s?\d*\b")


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


def blocks_among(facts: pd.DataFrame, asked: Sequence[str]) -> list[Block]:
    names = block_names(facts, asked)
    return [Block(name, pd.factorize(facts[name])[0], name in asked) for name in names]
