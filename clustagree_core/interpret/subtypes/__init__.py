"""What marks each cluster of samples, and where new samples belong."""
