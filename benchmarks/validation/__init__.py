"""The parts of the `error_rates` study. All are seeded, and use one core."""
