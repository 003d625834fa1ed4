"""Writing results, with the refusals of Windows mocked."""

import errno
import os
from pathlib import Path

import pytest

from clustagree_core.errors import InputError
from clustagree_core.export.folder import check_writable, write_files

OLD = dict.fromkeys(["items.csv", "figures/x.svg", "results.xlsx", "report.html"], b"old")
NEW = dict.fromkeys(["added.csv", *OLD], b"new")


def contents(folder):
    assert not list(folder.glob(".*"))
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def fail_to_move(monkeypatch, when, error):
    replace = Path.replace

    def move(source, target):
        if when(source, target):
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", move)


def test_results_are_replaced_and_other_files_stay(tmp_path):
    write_files(tmp_path, OLD | {"figures/mine.txt": b"mine"})
    write_files(tmp_path, NEW)
    assert contents(tmp_path) == NEW | {"figures/mine.txt": b"mine"}


@pytest.mark.parametrize("name", OLD)
def test_a_file_open_in_excel_leaves_all_the_earlier_results(name, tmp_path, monkeypatch):
    write_files(tmp_path, OLD)
    in_use = PermissionError(errno.EACCES, "The file is being used by another process")
    fail_to_move(monkeypatch, lambda *paths: tmp_path / name in paths, in_use)
    with pytest.raises(InputError, match=f"{Path(name).name}, so no result .* Excel"):
        write_files(tmp_path, NEW)
    assert contents(tmp_path) == OLD


def test_an_interruption_half_way_leaves_all_the_earlier_results(tmp_path, monkeypatch):
    write_files(tmp_path, OLD)
    fail_to_move(monkeypatch, lambda source, _: source.match(".writing*/*.xlsx"), KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        write_files(tmp_path, NEW)
    assert contents(tmp_path) == OLD


def test_a_file_that_cannot_be_put_back_is_not_deleted(tmp_path, monkeypatch):
    write_files(tmp_path, OLD)
    fail_to_move(monkeypatch, lambda _, target: target == tmp_path / "items.csv", OSError())
    with pytest.raises(InputError):
        write_files(tmp_path, NEW)
    assert [file.read_bytes() for file in tmp_path.rglob("items.csv")] == [b"old"]


def test_an_unwritable_folder_is_tried_once(tmp_path, monkeypatch):
    tries = []

    def refuse(path, mode):
        tries.append(mode)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(InputError, match="Access is denied"):
        check_writable(tmp_path)
    assert len(tries) == 1


def test_no_folder_gets_the_mode_that_windows_makes_owner_only(tmp_path, monkeypatch):
    modes, mkdir = set(), os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode: (modes.add(mode), mkdir(path, mode)))
    write_files(tmp_path / "out", NEW)
    assert modes == {0o777}
