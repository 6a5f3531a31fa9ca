"""A small Prolog. It knows nothing of k-NN."""

from knn_hy.prolog.facts import parse_attributes, parse_examples

__all__ = ["parse_attributes", "parse_examples"]
