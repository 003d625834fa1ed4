"""A visit through the nginx block of docs/serving.md, with its log-in but without encryption."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.stress.visiting import Row, load, set_up
from clustagree_core._support.bundle import ROOT
from tests.dashboard.browser import Visitor
from tests.dashboard.launched import free_port, listening, serving, until

HOST = "lab.localhost"  # browsers take any such name for loopback, with no look-up


def rows(browser: Browser, folder: Path) -> Iterator[Row]:
    if not shutil.which("nginx"):
        yield {"Visit": "nginx is not installed", "Outcome": "skipped"}
        return
    front = free_port()
    with serving(folder, "--behind-proxy", HOST) as (port, _):
        settings = _configure(folder, front, port)
        nginx = subprocess.Popen(["nginx", "-p", folder, "-c", settings, "-e", "nginx.log"])
        try:
            until(lambda: listening(front), 10)
            address, known = f"http://{HOST}:{front}", {"username": "ada", "password": "test"}
            stranger = Visitor(browser, address, http_credentials=known | {"password": "wrong"})
            response = stranger.page.goto(address)
            yield {"Visit": "With a wrong password", "Outcome": response and response.status}
            visitor = Visitor(browser, address, http_credentials=known)
            visitor.open("data")
            load(visitor, set_up(folder, "lab", runs=200))
            visitor.click("Start")
            visitor.sees("All 200 runs are finished")
            visitor.go("Flagged genes")
            assert "lab-gene001" in visitor.download("All genes").read_text()
            yield {"Visit": "Log in, upload, run and download", "Outcome": "works"}
            visitor.context.close()
        finally:
            nginx.terminate()
            nginx.wait(30)


def _configure(folder: Path, front: int, port: int) -> Path:
    block = (ROOT / "docs/serving.md").read_text().split("```nginx")[1].split("```")[0]
    for pattern, ours in {
        "443 ssl": f"127.0.0.1:{front}",
        "ssl_certificate.*": "",
        "/etc/nginx/": f"{folder}/",
        "8501": str(port),
    }.items():
        block = re.sub(pattern, ours, block)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "clustagree.htpasswd").write_text("ada:{PLAIN}test\n")
    (path := folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{{scratch} {block}}}"
    )
    return path
