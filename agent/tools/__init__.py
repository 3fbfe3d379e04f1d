"""Toolsets: where calls go once the pipeline lets them through."""
