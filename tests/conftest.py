import atexit
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Tests run side by side, where the libraries' own threads would only wait for each other.
for library in ("OPENBLAS", "OMP"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

# No test may write to the user's own data folder.
os.environ["CLUSTAGREE_DATA"] = tempfile.mkdtemp(prefix="clustagree-tests-")
atexit.register(shutil.rmtree, os.environ["CLUSTAGREE_DATA"], ignore_errors=True)

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data with known answers, which is not part of a clone."""
    if not SHARED_DATA.is_dir():
        # GitHub's runners have only the clone.
        expected = os.environ.get("CI") == "true" and "GITHUB_ACTIONS" not in os.environ
        give_up = pytest.fail if expected else pytest.skip
        give_up("the real data sets are not in ../shared/data")
    return SHARED_DATA
