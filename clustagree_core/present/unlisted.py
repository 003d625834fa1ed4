"""What the table of enrichment leaves out."""

from clustagree_core._support.wording import counted
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.interpret.enrichment.overlaps import BEST_LISTED
from clustagree_core.interpret.subtypes.markers import marker_functions
from clustagree_core.pipeline.analysis import Analysis


def unlisted_sentence(analysis: Analysis) -> str:
    """Empty if every overlap is listed."""
    functions = find_functions(analysis) or marker_functions(analysis)
    if not functions or not functions.n_unlisted:
        return ""
    return (
        f"The enrichment table has every significant set and each cluster's best {BEST_LISTED}. "
        f"It leaves out {counted(functions.n_unlisted, 'weaker overlap')}, but its adjusted "
        "p-values count every test."
    )
