"""The article and the lab in Hy, with the Lisp and Prolog values that they work on."""

import sys

from knn_hy.port.loader import HyLoader

sys.meta_path.insert(0, HyLoader)
