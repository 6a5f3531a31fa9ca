"""Import matplotlib even where MPLBACKEND names a backend that is not installed.

A notebook sets that variable for the commands that it runs, whichever Python those use. Saving a
file needs no backend.
"""

import os
import sys
from contextlib import suppress

if "matplotlib" not in sys.modules and (_wanted := os.environ.pop("MPLBACKEND", None)):
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = _wanted
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _wanted
