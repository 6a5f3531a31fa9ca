"""The errors that knn-hy raises on purpose. Each message is written for the user."""

from knn_hy.terminal import printable


class InputError(ValueError):
    """A file, row or option that cannot be used. The message names the cause."""


class MissingExtraError(ImportError):
    """A feature needs libraries that the base install leaves out."""


def described(error: Exception) -> str:
    """One printable line for an error of ours, or of the operating system."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return printable(f"{error.filename}: {error.strerror}")
    return printable(error)
