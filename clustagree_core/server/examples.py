"""The bundled data sets, each with settings that suit it."""

from dataclasses import dataclass

from clustagree_core._support.bundle import ROOT
from clustagree_core.pipeline.settings import Settings
from clustagree_core.read.arguments import load_inputs
from clustagree_core.read.inputs import Inputs

FOLDER = ROOT / "sample_data"


@dataclass(frozen=True, kw_only=True)
class Example:
    title: str
    description: str
    file: str
    labels: str
    settings: Settings

    def inputs(self) -> Inputs:
        labels = FOLDER / self.labels if self.labels.endswith(".csv") else self.labels
        return load_inputs(FOLDER / self.file, items=self.settings.items, labels=labels)


EXAMPLES = (
    Example(
        title="Yeast cell cycle",
        description="800 genes at 18 time points, with their published phases (Spellman 1998).",
        file="spellman_cell_cycle.csv",
        labels="phase",
        settings=Settings(k=5, compare=("pam",)),
    ),
    Example(
        title="Simulated time course",
        description="443 genes in nine known patterns, like the simulation of Liu et al. (2008).",
        file="simulation.csv",
        labels="true_pattern",
        settings=Settings(k=9, compare=("pam",)),
    ),
    Example(
        title="Leukaemia patients",
        description="38 samples to be clustered by 3,051 genes, with their diagnoses (Golub 1999).",
        file="golub_leukaemia.csv",
        labels="golub_diagnosis.csv",
        settings=Settings(k=2, compare=("pam",), items="samples"),
    ),
)
