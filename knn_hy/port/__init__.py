"""The article and the lab, in Hy."""

import knn_hy.hyloader  # noqa: F401 (finds and caches the Hy files)
