"""Columns of numbers that are not samples, by their headings and by their values."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from clustagree_core._support.arrays import Floats, Mask
from clustagree_core._support.wording import listed, quoted
from clustagree_core.read.grids.cells import as_labels, matches
from clustagree_core.read.grids.grid import Sheet

_ROWS_JUDGED = 500
_MOST_CODES = 30


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(f"^(?:{pattern})$")


def _within(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


# These are matched against a heading's words, in lower case with single spaces.
_OF_GENE = "(?:(?:gene|transcript|tx|exon|exonic|cds|feature|chrom|chr|effective|eff|merged) ?)"
_LOCUS = _whole(
    rf"{_OF_GENE}*(?:length|len|width|strand)(?: (?:bp|kb|nt))?"
    rf"|{_OF_GENE}+(?:start|end|size)(?: bp)?"
    r"|(?:start|end|stop) (?:pos|position|bp)|chr|chrom|chromosome(?: .*name)?|seqnames?|tss"
    r"|(?:percent(?:age)? )?(?:gene )?gc(?: content| percent)|(?:percent|pct) gc"
)
_PLACE = _whole("start|end|stop|pos|position|gc")  # also the names of stages and of controls
_BOOKKEEPING = _whole(
    r".*\bids?|entrez.*|.* entrez|(?:gene|tax|probe)id|ncbi(?: gene)?|locus ?link|gweight|gorder"
    r"|index|rank|order|row(?: number)?|unnamed 0|mol weight.*|(?:unique |razor .*)?peptides"
    r"|(?:grand |row )?(?:total|sum)(?: counts?| reads)?|min|max|minimum|maximum|range|variance"
)
_TEST = _within(
    r"[pq] ?val(?:ue)?s?|p ?adj(?:ust(?:ed)?)?|adj ?p|fdr|fwer|bonferroni|lfc ?se|base ?mean[ab]?"
    r"|ave ?expr|dispersion|t ?test|test stat|statistic|std ?(?:dev|err)|stdev|silhouette"
    r"|standard (?:deviation|error)|^log ?cpm$|^membership$"
)
_BESIDE_TESTS = _whole("stat|score|z|z score|lr|p|q|fc|cv|var|se|sd|sem|std|significant")
_LIMMA_LETTERS = _whole("t|b|f")
_SPREAD = _within("sd|se|sem|std|cv|var|err|error")  # SD is also a growth medium
_FOLD_CHANGE = _within(r"log ?2? ?(?:fc|fold ?change)|fold ?change|lfc|l2fc")
_AVERAGE = _within("mean|average|avg|median")
_CLUSTER = _within(r"(?:cluster|module|class|label|k ?means)s?\d*|^(?:group|type|phase|k|chr)$")
_ONE_SAMPLE = {  # its column of counts, and another that the program writes beside it
    "salmon": ("num reads", "tpm"),
    "kallisto": ("est counts", "tpm"),
    "RSEM": ("expected count", "tpm"),
    "STAR": ("unstranded", "stranded first"),
    "StringTie": ("tpm", "coverage"),
}
_MEASURE = _within(
    r"(?:read |raw )?counts?|reads|tpm|fpkm|rpkm|cpm|abundance|length|ratio|bkg|background|flag"
    r"|correlation|regression|raw|norm|normali[sz]ed|vst|rlog|log2|signal|detection|lfq|ibaq"
)


def words_of(heading: str) -> str:
    """`log2 fold change` for `log2FoldChange`, and `adj p val` for `adj.P.Val`."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z]|ID\b)", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def one_sample_only(sheet: Sheet, numeric: Sequence[int]) -> tuple[set[int], str] | None:
    """For a quantifier's file on one sample: the columns besides its counts, and what to do."""
    columns = {words_of(sheet.headings[j]): j for j in numeric[:20]}
    for program, (counts, other) in _ONE_SAMPLE.items():
        if counts in columns and other in columns:
            return set(numeric) - {columns[counts]}, (
                f"{sheet.name} is {program}'s table for one sample: its columns are different "
                f"measures of it. Join the {quoted(sheet.headings[columns[counts]])} columns of "
                "all samples into one table or, if these are samples after all, choose the "
                "sample columns (--columns in the command)."
            )
    return None


def statistics_among(sheet: Sheet, numeric: Sequence[int]) -> set[int]:
    """The columns whose headings say that they describe the genes."""
    words = {j: words_of(sheet.headings[j]) for j in numeric}
    everything = set(map(words_of, sheet.headings))

    def headed(pattern: re.Pattern[str]) -> set[int]:
        return {j for j in numeric if pattern.search(words[j])}

    def share(j: int, pattern: str) -> float:
        return float(matches(as_labels(sheet.columns[j]), pattern).mean())

    tests, folds, averages = headed(_TEST), headed(_FOLD_CHANGE), headed(_AVERAGE)
    found = tests | headed(_LOCUS) | headed(_BOOKKEEPING)
    located = any(map(_LOCUS.search, everything))
    found |= {j for j in headed(_PLACE) if located or share(j, r"\d{5,}") > 0.5}
    if tests or averages or folds:
        found |= headed(_BESIDE_TESTS)
    if everything & {"ave expr", "log cpm", "logcpm"} and "c" not in everything:
        found |= headed(_LIMMA_LETTERS)
    stems = {_without(_AVERAGE, heading) for heading in everything} - {""}
    found |= {j for j in headed(_SPREAD) if _without(_SPREAD, words[j]) in stems}
    # Otherwise these are data columns named after clusters.
    if 2 * len(clusters := headed(_CLUSTER)) <= len(numeric):
        found |= {j for j in clusters if share(j, r"(-?\d{1,3}([.,]0)?)?") == 1}
    # Fold changes and means are summaries beside samples, but without any they are the data.
    if len(set(numeric) - found - folds - averages) < 2:
        data = max(folds - found, averages - found, key=len)
        return found | ((folds | averages) - (data if len(data) > 1 else set()))
    return found | folds | averages


def codes_among(values: Floats) -> Mask:
    """Columns of a few small whole numbers, such as clusters, where most hold fractions."""
    rows = _spread_rows(values)
    codes = _is_whole(rows)
    if len(rows) < 20 or codes.mean() >= 0.5:
        return np.zeros_like(codes)
    for j in np.flatnonzero(codes):
        levels = np.unique(values[:, j][np.isfinite(values[:, j])])
        few = 1 < len(levels) <= min(_MOST_CODES, len(values) / 4)
        codes[j] = few and np.ptp(levels) <= _MOST_CODES and not (levels % 1).any()
    return codes


def mixed_kinds(file: str, names: Sequence[str], values: Floats) -> str:
    """A message if the columns plainly measure different things, or else ""."""
    examples = _differently_headed(names) or _differently_valued(names, _spread_rows(values))
    if not examples:
        return ""
    return (
        f"{file} has columns of numbers of different kinds, such as {listed(examples, most=4)}, "
        "which cannot be clustered together. Choose the sample columns (--columns in the command)."
    )


def _differently_headed(names: Sequence[str]) -> list[str]:
    """The measures of a sample that has several, as `a_count` and `a_TPM`, if that is common."""
    samples: defaultdict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for name in names:
        words = words_of(name)
        samples[_without(_MEASURE, words)][tuple(_MEASURE.findall(words))] = name
    several = [list(measures.values()) for measures in samples.values() if len(measures) > 1]
    return max(several, key=len) if len(several) > 1 else []


def _differently_valued(names: Sequence[str], rows: Floats) -> list[str]:
    """A column of large whole numbers and one of small fractions, as with counts and logs."""
    sizes, whole = np.abs(np.nan_to_num(rows)), _is_whole(rows)
    large = whole & ((sizes > 100).mean(axis=0) > 0.25)
    small = ~whole & (sizes.max(axis=0) < 30)
    if len(rows) < 10 or not (large.any() and small.any()):
        return []
    return [names[large.argmax()], names[small.argmax()]]


def _without(pattern: re.Pattern[str], words: str) -> str:
    return " ".join(pattern.sub("", words).split())


def _spread_rows(values: Floats) -> Floats:
    return values[:: max(len(values) // _ROWS_JUDGED, 1)]


def _is_whole(rows: Floats) -> Mask:
    return ~np.any(rows > np.floor(rows), axis=0)
