"""Read a file as people really save it.

1. `formats` turns bytes into a `table` of cells, by way of `delimited`, `arff` or `workbook`.
   Delimited text needs its `separators` and `layout` found, its `body` parsed, and `other_rows`
   than data set aside. `memory` does the same for rows that are already in Python.
2. `columns` reads each column as `numbers` or as `categories`.
3. `dataset` picks the `label`, leaves out `identifiers`, and notes each choice.
4. `queries` reads another file as the training file was read, after `alignment` of its columns.
"""

from knn_hy.ml.files.dataset import Dataset, Source, load_dataset

__all__ = ["Dataset", "Source", "load_dataset"]
