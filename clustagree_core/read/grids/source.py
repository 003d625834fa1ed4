"""A file's bytes, wherever they came from, and the text they hold."""

import gzip
import io
import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Self

from bs4.dammit import UnicodeDammit

from clustagree_core._support.bundle import located
from clustagree_core.errors import InputError

MAX_BYTES = 500_000_000
_GZIP_MAGIC = b"\x1f\x8b"
# Tried in turn, after any byte-order mark. Statistical detectors misjudge tables of numbers.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]

# It would print a warning about an empty file, which has a message of its own.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Source:
    """An uploaded, pasted or opened file."""

    name: str
    data: bytes = field(repr=False)
    parts: tuple[Source, ...] = ()  # instead of data: files that together are one table

    def __post_init__(self) -> None:
        check_size(self.name, sum(len(each.data) for each in (self, *self.parts)))

    @classmethod
    def of_several(cls, sources: Sequence[Source]) -> Source:
        if len(sources) == 1:
            return sources[0]
        return cls(f"{sources[0].name} and {len(sources) - 1:,} more", b"", tuple(sources))

    @classmethod
    def from_path(cls, path: str | PathLike[str]) -> Self:
        path = located(Path(path))
        try:
            if path.is_dir():
                raise InputError(f"{path} is a folder. Choose a file inside it.")
            check_size(path.name, path.stat().st_size)
            if path.is_file():
                return cls(path.name, path.read_bytes())
            with path.open("rb") as file:
                return cls(path.name, file.read(MAX_BYTES + 1))  # a pipe states no size
        except FileNotFoundError:
            raise InputError(f"There is no file {path}. Check its name and folder.") from None
        except OSError as error:
            raise InputError(
                f"{path} cannot be opened ({error.strerror}). Check that you may read it "
                "and that no other program has locked it."
            ) from None

    @property
    def stem(self) -> str:
        """The name without its endings: `classes` for `classes.csv.gz`."""
        return Path(self.name.removesuffix(".gz")).stem

    def unpacked(self) -> Self:
        """The same file with any gzip compression undone."""
        if not self.data.startswith(_GZIP_MAGIC):
            return self
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(self.data)).read(MAX_BYTES + 1)
        except OSError, EOFError, zlib.error:
            raise InputError(
                f"{self.name} is a damaged or incomplete gzip file. Download or copy it again."
            ) from None
        check_size(f"{self.name}, once unpacked,", len(data))
        return replace(self, data=data)

    def utf8(self) -> bytes:
        """The text as UTF-8 with no byte-order mark, which is what Arrow reads."""
        data = self.unpacked().data
        if data.isascii() and b"\0" not in data:  # spares a large table two copies
            return data
        text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup
        if text is None or "\0" in text:
            raise InputError(
                f"{self.name} is not a text table: it may be an archive, a picture or R data. "
                "Save the table as CSV (UTF-8), tab-separated text or a workbook."
            )
        return text.encode()


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB. "
            "Remove the genes or samples that you do not need."
        )
