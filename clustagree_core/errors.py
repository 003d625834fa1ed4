"""The errors and the warning that users are meant to see."""


class InputError(ValueError):
    """Bad data or settings. The message names the cause and the fix, as plain text."""


class WorkerLostError(InputError):
    """Nothing was wrong with the input, so trying again may work."""


class InputWarning(UserWarning):
    """The data was used, but something in it may have been misread."""
