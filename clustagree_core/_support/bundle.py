"""Where the pages and the example data are: inside a wheel, or beside the package in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
_EXAMPLES = Path("sample_data")


def located(path: Path) -> Path:
    """`sample_data/NAME` is an example in any working folder that has no such file of its own."""
    is_example = path.parent == _EXAMPLES and not path.exists() and (ROOT / path).is_file()
    return ROOT / path if is_example else path


def portable(path: str) -> str:
    """An example's path as `located` takes it on any machine; any other path as it is."""
    file = Path(path)
    return (_EXAMPLES / file.name).as_posix() if file.parent == ROOT / _EXAMPLES else path
