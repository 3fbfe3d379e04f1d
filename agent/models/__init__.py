"""Frozen models behind one interface: embedded, or hosted by a provider."""
