"""From inputs and settings to an analysis: the stages, their cache and the saved file."""
