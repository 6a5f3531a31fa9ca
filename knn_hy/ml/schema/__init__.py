"""One account of a table's columns, learnt from the training rows, for reading every other row.

1. `tables` takes arrays, frames and rows as they come, and `cells` is one column of them.
2. `inference` decides what a column holds. `amounts`, `times` and `categories` read it as such.
3. A `Field` records the outcome, and a `Schema` holds one for each feature.
4. `matching` finds the training columns among a query's, and each field reads its own.

`labels` puts classes in order. `numbers` and `spellings` know how people write a single value.
"""

from knn_hy.ml.schema.cells import CellError, Cells, Notation, Typing
from knn_hy.ml.schema.fields import UNSEEN, Column, Field
from knn_hy.ml.schema.labels import (
    as_labels,
    as_targets,
    encode_labels,
    match_labels,
)
from knn_hy.ml.schema.schema import Schema, place
from knn_hy.ml.schema.spellings import in_label_order
from knn_hy.ml.schema.tables import as_table, by_position, is_sparse

__all__ = [
    "UNSEEN",
    "CellError",
    "Cells",
    "Column",
    "Field",
    "Notation",
    "Schema",
    "Typing",
    "as_labels",
    "as_table",
    "as_targets",
    "by_position",
    "encode_labels",
    "in_label_order",
    "is_sparse",
    "match_labels",
    "place",
]
