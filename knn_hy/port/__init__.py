"""The article and the lab in Hy, with the Lisp and Prolog values that they work on."""

import hy  # noqa: F401 - lets Python import the .hy modules
