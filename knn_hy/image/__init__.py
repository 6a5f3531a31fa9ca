"""A live Lisp image: Hy, the port, and enough Common Lisp to run the article as typed."""

import knn_hy.port  # noqa: F401 - lets Python import our .hy modules
