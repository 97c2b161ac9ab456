"""The package's exception types. The command line prints these without a traceback and exits 2."""


class OctavePortError(Exception):
    """An error that the user can correct. The message states the cause and the fix."""


class InputError(OctavePortError, ValueError):
    """An argument, file or setting that is invalid, or exceeds a documented limit."""


class OctaveMissingError(OctavePortError):
    """No working Octave was found."""


class UncheckedError(OctavePortError):
    """A check cannot continue. The message becomes the reason for the verdict `unchecked`."""
