"""The one registry of a dashboard process, and its housekeeping."""

import gc
import logging
import os
import threading
import time
from functools import cache
from importlib import import_module
from pathlib import Path

from platformdirs import user_data_path

from clustagree_core._support.parallel import Workers
from clustagree_core.server import store
from clustagree_core.server.registry import BUDGET_BYTES, Registry
from clustagree_core.server.store import Store

HOUSEKEEPING_SECONDS = 60


def _store() -> Store | None:
    days = float(os.environ.get("CLUSTAGREE_KEEP_DAYS", store.KEEP_DAYS))
    budget = float(os.environ.get("CLUSTAGREE_DISK_GB", store.BUDGET_BYTES / 1e9)) * 1e9
    folder = os.environ.get("CLUSTAGREE_DATA") or user_data_path("clustagree", appauthor=False)
    return Store(Path(folder), days, int(budget)) if days else None


REGISTRY = Registry(
    Workers(shared_process=True, scheduler=os.environ.get("CLUSTAGREE_SCHEDULER")),
    budget_bytes=int(float(os.environ.get("CLUSTAGREE_MEMORY_GB", BUDGET_BYTES / 1e9)) * 1e9),
    store=_store(),
)


def _keep_house() -> None:
    due = 0.0
    while True:
        REGISTRY.changed.wait(1)
        REGISTRY.changed.clear()
        try:
            REGISTRY.save_changes()
            if time.monotonic() > due:
                due = time.monotonic() + HOUSEKEEPING_SECONDS
                REGISTRY.keep_house()
        except Exception:  # one workspace's fault must not end the saving of all
            logging.getLogger(__name__).exception("Housekeeping failed")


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
