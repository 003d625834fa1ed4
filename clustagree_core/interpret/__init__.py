"""Numbers drawn from a finished analysis."""
