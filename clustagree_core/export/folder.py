"""Writing results so that a failure leaves earlier files whole."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from clustagree_core.errors import InputError


def check_writable(folder: Path) -> None:
    """Find out before the long work, and create the folder."""
    with _staging(folder):
        pass


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """No file is replaced until all the new ones are on disk."""
    with _staging(folder) as staging:
        for name, data in files.items():
            if (folder / name).is_dir():
                raise InputError(f"{folder / name} is a folder. Move it, or write elsewhere.")
            (staging / name).write_bytes(data)
        for name in files:
            (staging / name).replace(folder / name)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
            yield Path(staging)
    except OSError as error:
        raise InputError(
            f"Cannot write to the folder {folder} ({error.strerror}). "
            "Choose a folder that you may write to and that has room."
        ) from None
