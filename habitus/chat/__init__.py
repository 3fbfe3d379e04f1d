"""A conversation with the assistant, for the terminal and the web page alike."""
