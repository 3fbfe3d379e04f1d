"""The loop, the harness protocols, the call pipeline, models and tools."""
