"""Pair counts and the agreement measures built on them, in vectorised NumPy."""
