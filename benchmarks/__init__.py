"""What Habitus costs. `python -m benchmarks [NAME...]` prints each figure beside its baseline from the same run."""
