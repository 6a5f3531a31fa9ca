"""`python -m knn_hy`."""

import sys

from knn_hy.cli import main

if __name__ == "__main__":
    sys.exit(main())
