"""The errors that knn-hy raises on purpose. Each message is written for the user."""


class InputError(ValueError):
    """A file, row or option that cannot be used. The message names the cause."""


class MissingExtraError(ImportError):
    """A feature needs libraries that the base install leaves out."""
