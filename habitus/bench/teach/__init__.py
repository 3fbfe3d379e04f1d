"""`habitus bench teach`: teach a text, then try calls that it must and must not affect."""
