"""Re-clustering noisy copies of the data."""
