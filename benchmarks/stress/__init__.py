"""Many visitors and rough handling, on loopback. A wrong outcome raises. Needs Linux or macOS."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import print_table
from benchmarks.stress import crowd, memory, mishaps, proxy
from tests.dashboard.browser import chromium


def main() -> None:
    with TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        print_table("Ten visitors at once", crowd.rows(browser, folder))
        print_table("Mishaps", mishaps.rows(browser, folder))
        print_table("Through nginx", proxy.rows(browser, folder))
        print_table("Memory over 200 visits", memory.rows(browser, folder))
