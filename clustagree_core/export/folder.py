"""Writing results so that a failure leaves earlier files whole, and never mixed with new ones."""

import secrets
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from clustagree_core.errors import InputError


def check_writable(folder: Path) -> None:
    """Find out before the long work, and create the folder."""
    with _staging(folder):
        pass


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """All are replaced, or none. A name may include folders, as in `figures/x.svg`."""
    with _staging(folder) as staging:
        for name, data in files.items():
            if (folder / name).is_dir():
                raise InputError(f"{folder / name} is a folder. Move it, or write elsewhere.")
            _with_parent(staging / name).write_bytes(data)
        _swap(folder, staging, files)


def _swap(folder: Path, staging: Path, names: Collection[str]) -> None:
    """The earlier files all leave first: Windows will not move one that a program has open."""
    earlier = staging.with_name(staging.name.replace("writing", "earlier"))
    with ExitStack() as undo:
        # Not `rmtree`: whatever cannot be put back must survive.
        undo.callback(_remove_if_empty, earlier)
        for name in filter(lambda name: (folder / name).exists(), names):
            try:
                (folder / name).replace(_with_parent(earlier / name))
            except PermissionError:
                raise InputError(
                    f"Cannot replace {folder / name}, so no result there was changed. If it is "
                    "open in Excel or another program, close it. Otherwise write elsewhere."
                ) from None
            undo.callback((earlier / name).replace, folder / name)
        for name in names:
            (staging / name).replace(_with_parent(folder / name))
            undo.callback((folder / name).unlink)
        undo.pop_all()
    shutil.rmtree(earlier, ignore_errors=True)


def _remove_if_empty(folder: Path) -> None:
    if all(path.is_dir() for path in folder.rglob("*")):
        shutil.rmtree(folder, ignore_errors=True)


def _with_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    # Not `tempfile`: on Windows it retries an unwritable folder almost without end, and files
    # moved out of its folders stay closed to everyone but their owner.
    staging = folder / f".writing-{secrets.token_hex(4)}"
    try:
        staging.mkdir(parents=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to the folder {folder} ({error.strerror}). "
            "Choose a folder that you may write to and that has room."
        ) from None
