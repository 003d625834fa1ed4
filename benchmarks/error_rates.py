"""How often verdicts, flags and the structure check are wrong: the tables of docs/validation.md."""

from benchmarks.datasets import REAL_DATA
from benchmarks.measure import print_table
from benchmarks.validation import detection, false_alarms, structure, yeast


def main() -> None:
    if REAL_DATA.is_dir():
        print_table("The paper's yeast result", yeast.rows())
    else:
        print("\nThe yeast table needs the data sets in ../shared/data.")
    print_table("Core genes among planted noise, %", structure.planted_noise_rows())
    print_table("Freshly perturbed clusterings, %", false_alarms.fresh_rows())
    print_table("Repeat experiments, %", false_alarms.repeat_rows())
    print_table("Moved genes: judged `disagree`, %", detection.verdict_rows())
    print_table(f"Flags when {detection.FEW} genes are moved, %", detection.flag_rows())
    print_table("Data sets said to have structure, %", structure.check_rows())
