"""Speed and memory, measured: `python -m benchmarks [SECTION ...]` prints Markdown tables."""
