"""The errors that Habitus shows to people as one message, with no traceback."""


class HabitusError(Exception):
    """Something outside the program failed: a server, a download, the disk."""


class InputError(HabitusError):
    """The user's input is wrong. The message names the file, the place and the fix."""
