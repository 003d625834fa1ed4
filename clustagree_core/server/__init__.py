"""What the dashboard keeps between page views. Shared by all visitors of one process."""
