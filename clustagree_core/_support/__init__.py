"""Small helpers that know nothing of biology."""
