"""Starting Streamlit without its look-ups of this machine's addresses."""

import sys

from streamlit import net_util


def stay_offline() -> None:
    """Streamlit asks a web service for our address when a page of another origin connects."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


if __name__ == "__main__":
    from streamlit.web.cli import main

    from clustagree_core.server.process import REGISTRY  # warms up before the first visitor comes

    stay_offline()
    try:
        main(["run", *sys.argv[1:]], prog_name="clustagree")
    finally:
        REGISTRY.close()  # or Python would wait for the tasks in hand
