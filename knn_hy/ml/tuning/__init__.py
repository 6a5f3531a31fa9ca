"""Choose a model's settings from its training rows."""

from knn_hy.ml.tuning.choosing import Choice, choose_settings

__all__ = ["Choice", "choose_settings"]
