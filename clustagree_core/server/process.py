"""The one registry of a dashboard process, and its housekeeping."""

import gc
import os
import threading
import time
from functools import cache
from importlib import import_module

from clustagree_core._support.parallel import Workers
from clustagree_core.server.registry import BUDGET_BYTES, Registry

REGISTRY = Registry(
    Workers(shared_process=True, scheduler=os.environ.get("CLUSTAGREE_SCHEDULER")),
    budget_bytes=int(float(os.environ.get("CLUSTAGREE_MEMORY_GB", BUDGET_BYTES / 1e9)) * 1e9),
)


def _keep_house() -> None:
    while True:
        time.sleep(60)
        REGISTRY.release_idle()


def _warm_up() -> None:
    """Import libraries and load or compile the kernels while the first visitor chooses data."""
    from clustagree_core.api import assess
    from clustagree_core.present.figures.histograms import global_histogram
    from clustagree_core.studies.simulated_data import simulate

    global_histogram(assess(simulate()[::10], k=2, runs=20, workers=1), [])
    for library in ("scipy.stats", "sklearn.metrics"):
        import_module(library)
    # Streamlit collects garbage after every draw, with all threads held. Walking through the
    # libraries' objects each time would take longer than drawing most pages.
    gc.collect()
    gc.freeze()


@cache
def start_background_work() -> None:
    """Only the first call does anything."""
    threading.Thread(target=_warm_up, name="clustagree warm-up", daemon=True).start()
    threading.Thread(target=_keep_house, name="clustagree housekeeping", daemon=True).start()
