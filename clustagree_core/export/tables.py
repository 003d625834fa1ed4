"""Tables as text that spreadsheets will not run."""

import pandas as pd

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"[+-]?\d+\.?\d*"  # a label such as -1 is only ever a number


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that starts like a formula gets a leading apostrophe; all else is unchanged.

    Excel needs a byte-order mark to read UTF-8. Some programs trip on one, so ASCII has none.
    """
    safe = table.set_axis(_defused(pd.Series(table.columns)), axis=1)
    for column in safe.select_dtypes(exclude=["number", "bool"]).columns:
        safe[column] = _defused(safe[column])
    text: str = safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _defused(texts: pd.Series) -> pd.Series:
    texts = texts.astype("string").fillna("")
    return texts.mask(texts.str.contains(_FORMULA) & ~texts.str.fullmatch(_NUMBER), "'" + texts)
