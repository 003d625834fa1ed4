"""The script by which the command starts the dashboard."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))  # as Streamlit will for app.py
    from clustagree_core.server.process import REGISTRY, start_background_work
    from pages.shared.internals import run_server, stay_offline

    stay_offline()
    start_background_work()  # warms up before the first visitor comes
    try:
        run_server(sys.argv[1:])
    finally:
        REGISTRY.close()  # or Python would wait for the tasks in hand
