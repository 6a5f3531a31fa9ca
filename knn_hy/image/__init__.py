"""A live Lisp image: Hy, the port, and enough Common Lisp to run the article as typed."""

import hy  # noqa: F401 - lets Python import the .hy modules
