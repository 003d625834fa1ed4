"""The command as a process of our own, to be interrupted as a terminal or a machine would."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

# For `Launched`: a server on which a workspace gives way after a second, not five minutes.
IMPATIENT = (
    "-c",
    "from clustagree_core import cli; from clustagree_core.server import registry; "
    "registry.IN_USE_SECONDS = 1; cli.main()",
)


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def workers_of(process):
    found = []
    for child in process.children():
        with suppress(psutil.Error):
            if "LokyProcess" in " ".join(child.cmdline()):
                found.append(child)
    return found


def _heed_signals():
    """A background job, or `nohup`, would hand these down as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Launched:
    def __init__(self, folder, *arguments, python=("-m", "clustagree_core")):
        own = {"STREAMLIT_SERVER_HEADLESS": "true", "CLUSTAGREE_DATA": str(folder / "kept")}
        self._log = folder / f"log-{time.monotonic_ns()}.txt"
        with self._log.open("w") as log:
            self.process = psutil.Popen(
                [sys.executable, *python, *map(str, arguments)],
                cwd=folder,
                env=os.environ | own,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=_heed_signals,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.end("SIGKILL")

    @property
    def output(self):
        return self._log.read_text()

    def end(self, how):
        """The exit status, once the process and all its children have gone."""
        children = self.process.children(recursive=True)
        if how == "Ctrl-C":
            os.killpg(self.process.pid, signal.SIGINT)  # its own group, as a terminal does it
        elif how == "closed terminal":
            os.killpg(self.process.pid, signal.SIGHUP)
        elif how == "killed worker":
            workers_of(self.process)[0].kill()
        else:
            self.process.send_signal(getattr(signal, how))
        try:
            status = self.process.wait(30)
            until(lambda: not any(map(alive, children)), 30)
        finally:
            for left in filter(alive, [self.process, *children]):
                left.kill()
        return status


@contextmanager
def serving(folder, *arguments, port=None, **options):
    port = port or free_port()
    with Launched(folder, "--port", port, *arguments, **options) as server:
        until(lambda: listening(port))
        yield port, server
