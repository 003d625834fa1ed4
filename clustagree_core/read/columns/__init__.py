"""Which columns of numbers are samples, on the evidence of their names and their values."""
