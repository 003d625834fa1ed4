import gzip

import pytest

from clustagree_core.errors import InputError
from clustagree_core.read.grids import source
from clustagree_core.read.grids.delimited import split_text
from clustagree_core.read.grids.source import Source


def test_a_file_is_known_by_its_name(tmp_path):
    path = tmp_path / "classes.csv.gz"
    path.write_bytes(gzip.compress(b"g1,a"))
    opened = Source.from_path(path)
    assert (opened.name, opened.stem, opened.utf8()) == ("classes.csv.gz", "classes", b"g1,a")


@pytest.mark.parametrize(("name", "message"), [("absent.csv", "no file"), (".", "is a folder")])
def test_paths_that_are_not_files(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        Source.from_path(tmp_path / name)


def test_the_size_limit_holds_before_and_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    (tmp_path / "big.csv").write_bytes(b"1" * 1001)
    with pytest.raises(InputError, match="is larger than the limit"):
        Source.from_path(tmp_path / "big.csv")
    with pytest.raises(InputError, match="once unpacked, is larger"):
        Source("big.gz", gzip.compress(b"1" * 1001)).utf8()


def test_a_table_that_cannot_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr("clustagree_core.read.grids.grid.memory_left", lambda: 10_000_000)
    with pytest.raises(InputError, match="GB of memory"):
        split_text("t.csv", b"g,1,2,3\n" * 200_000)
