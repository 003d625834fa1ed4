"""Tables cut to what Excel can hold, with a sheet that says what was left out."""

from collections.abc import Mapping

import pandas as pd

from clustagree_core._support.wording import counted

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767  # rows below the headings
LEFT_OUT = "left out"
_CUT = " … [cut]"


def within_limits(sheets: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    fitted, losses = {}, []
    for title, table in sheets.items():
        fitted[title], lost = _fitted(table)
        whole = "summary.json and command.txt" if title == "about" else f"{title}.csv"
        losses += [(title, what, whole) for what in lost]
    if losses:
        headings = ["sheet", "more than Excel can hold", "complete in"]
        fitted[LEFT_OUT] = pd.DataFrame(losses, columns=headings)
    return fitted


def _fitted(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    limits = zip(table.shape, (MOST_ROWS, MOST_COLUMNS), ("rows", "columns"), strict=True)
    lost = [f"The last {n - most:,} of {n:,} {what}" for n, most, what in limits if n > most]
    kept = table.iloc[:MOST_ROWS, :MOST_COLUMNS]
    for at, (heading, cells) in enumerate(list(kept.items())):
        if pd.api.types.is_numeric_dtype(cells):
            continue
        texts = cells.astype("string").fillna("")
        long = texts.str.len() > MOST_CHARACTERS // 2  # Excel counts some characters twice
        shortened = texts.copy()
        shortened[long] = [_shortened(text) for text in texts[long]]
        if n_cut := int((shortened != texts).sum()):
            kept.isetitem(at, shortened)
            lost.append(f"The end of {counted(n_cut, 'cell')} under {heading}")
    return kept, lost


def _shortened(text: str) -> str:
    """In a list, at a comma: half of a gene's name may be the name of another."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * MOST_CHARACTERS:
        return text
    start = units[: 2 * (MOST_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore")
    return start.rsplit(", ", 1)[0] + _CUT if ", " in start[-200:] else start + _CUT
