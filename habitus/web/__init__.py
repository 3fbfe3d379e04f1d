"""`habitus ui`: the local page, and the routines that run while it is served."""
