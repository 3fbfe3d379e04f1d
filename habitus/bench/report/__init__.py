"""Tables, figures and a trace viewer, all computed from `episodes.jsonl`."""
