from clustagree_core.bundle import ROOT
from clustagree_core.explain.setup import _SURPRISES


def test_each_note_that_is_set_off_as_a_warning_is_still_worded_so():
    files = (
        path for part in ("io", "prepare") for path in ROOT.glob(f"clustagree_core/{part}/*.py")
    )
    source = "".join(path.read_text("utf-8") for path in files)
    assert [opening for opening in _SURPRISES.pattern.split("|") if opening not in source] == []
