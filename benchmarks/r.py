"""Calling the peers that are in R."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from clustagree_core._support.arrays import Floats, Ints

HAS_R = shutil.which("Rscript") is not None


def r_command(method: str, copies: Floats, k: int, runs: int, folder: str) -> list[str]:
    copies.astype(np.float32).tofile(Path(folder) / "copies")
    script = Path(__file__).with_name("peers.R")
    return list(map(str, ["Rscript", script, method, folder, runs, *copies.shape[1:], k]))


def cluster_in_r(method: str, copies: Floats, k: int) -> tuple[float, Ints]:
    """The seconds that R's loop took, and its labels. PAM's labels are its medoids' positions."""
    with TemporaryDirectory() as folder:
        printed = subprocess.check_output(r_command(method, copies, k, len(copies), folder))
        labels = np.fromfile(Path(folder) / "labels", np.int32).reshape(copies.shape[:2])
    return float(printed), labels
