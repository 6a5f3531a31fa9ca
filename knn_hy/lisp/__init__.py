"""A small Common Lisp. It knows nothing of k-NN."""
