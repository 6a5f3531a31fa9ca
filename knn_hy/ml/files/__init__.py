"""Read a file as people really save it.

1. `formats` turns bytes into a `table` of cells, by way of `delimited`, `arff`, `orange` or
   `workbook`. Delimited text needs its `separators` and `layout` found, its `body` parsed, and
   `other_rows` than data set aside. `memory` does the same for rows that are already in Python.
2. `training` has the schema package read each column, picks the `label`, gives the other columns
   their `roles`, and notes each choice. The result is a `dataset`.
3. `queries` reads another file through that dataset's schema.
"""

from knn_hy.ml.files.dataset import Dataset, Source
from knn_hy.ml.files.training import load_dataset

__all__ = ["Dataset", "Source", "load_dataset"]
