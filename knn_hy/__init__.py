"""k-nearest neighbours as a Lisp-faithful port in Hy."""
