"""AppWorld-P: preference violation rates on AppWorld tasks."""
