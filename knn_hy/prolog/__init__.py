"""A small Prolog that gives SWI-Prolog's answers. It knows nothing of k-NN.

Read `terms`, then `database` and `solver`. `toplevel` puts the parts together.
"""
