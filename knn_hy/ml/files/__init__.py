"""Read a file as people really save it.

formats     bytes to a `Table` of cells, by way of delimited, arff or workbook
layout      which rows are title, header, data and totals
numbers     cells to numbers; categories: cells to categories; columns: which of the two
label       which column is the label; identifiers: which are ids or free text
dataset     all of that together, for training
queries     another file, read as the training file was
"""

from knn_hy.ml.files.dataset import Dataset, load_dataset

__all__ = ["Dataset", "load_dataset"]
