"""recipelint's time and memory beside a peer's. Run `python -m benchmarks --help`."""
