"""Judging a comparison against what noise alone does to the reference."""
