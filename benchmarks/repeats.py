"""Whether words of trust hold on real repeats: the first tables of docs/validation.md."""

from benchmarks.datasets import REAL_DATA
from benchmarks.measure import print_table
from benchmarks.validation import halved_cohorts, repeated_experiments, subtypes


def main() -> None:
    if not REAL_DATA.is_dir():
        print("\nThese tables need the data sets in ../shared/data.")
        return
    print_table("Genes in a real repeat", repeated_experiments.rows())
    print_table("Halved cohorts, by model", halved_cohorts.model_rows())
    print_table("Halved cohorts, by reference", halved_cohorts.method_rows())
    print_table("Simulated cohorts, %", subtypes.simulated_rows())
    print_table("Real cohorts", subtypes.real_rows())
    print_table("Separation of genes, % of clusters", subtypes.gene_rows())
