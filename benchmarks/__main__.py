import argparse
from importlib import import_module

SECTIONS = (
    "kmeans_peers",
    "shortcuts",
    "other_peers",
    "whole_jobs",
    "references",
    "reading",
    "features",
    "dashboard",
)
# These run only when named.
STUDIES = ("tumours", "prediction", "suggestions", "error_rates", "repeats", "stress")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS + STUDIES)
    )
    for section in parser.parse_args().sections or SECTIONS:
        import_module(f"benchmarks.{section}").main()
