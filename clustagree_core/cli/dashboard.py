"""Starting the dashboard."""

import os
import re
import runpy
import sys

from clustagree_core._support.bundle import ROOT
from clustagree_core._support.options import flag_of
from clustagree_core.errors import InputError


def dashboard(
    port: int | None = None,
    behind_proxy: str = "",
    scheduler: str = "",
    memory_gb: float | None = None,
    disk_gb: float | None = None,
    keep_days: float | None = None,
) -> None:
    flags = []
    if port is not None:
        if not 0 < port < 65536:
            raise InputError(f"The port must be from 1 to 65535, not {port}.")
        flags.append(f"--server.port={port}")
    if behind_proxy:
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", behind_proxy):
            raise InputError(
                f"Give the proxy's host name alone, such as lab.example.org, not {behind_proxy!r}."
            )
        # Still on loopback only: the proxy, which does the log-in, is the way in.
        hosts = (behind_proxy, "localhost", "127.0.0.1")
        flags += [f"--server.allowedHosts={host}" for host in hosts]
        flags += [f"--browser.serverAddress={behind_proxy}", "--server.headless=true"]
    if scheduler:
        os.environ["CLUSTAGREE_SCHEDULER"] = scheduler
    for name, amount in {
        "memory_gb": memory_gb,
        "disk_gb": disk_gb,
        "keep_days": keep_days,
    }.items():
        if amount is not None:
            if not (0 < amount < 1e6 or (amount == 0 and name == "keep_days")):
                raise InputError(f"{flag_of(name)} must be a positive number, not {amount}.")
            os.environ[f"CLUSTAGREE_{name.upper()}"] = str(amount)
    sys.argv[1:] = [str(ROOT / "app.py"), *flags]
    runpy.run_path(str(ROOT / "pages/shared/launch.py"), run_name="__main__")
