"""Write model files and pickles of format 1, with their answers. They are never to be remade."""

import gzip
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import knn_hy

wine = pd.DataFrame(knn_hy.wine())
X = pd.DataFrame({"alcohol": wine[0], "magnesium": wine[4], "flavanoids": wine[6]})
X["hue"] = np.where(wine[10] > 1, "warm", "cool")
X.loc[::7, "alcohol"] = X.loc[::11, "hue"] = None
queries = X[1::10].to_dict("records")
settings = {"n_neighbors": 4, "weights": "distance", "column_weights": {"alcohol": 2}}

stored = {}
for name, estimator, y in (
    ("classifier", knn_hy.KNNClassifier, wine[13]),
    ("regressor", knn_hy.KNNRegressor, wine[12]),
):
    model = knn_hy.fit(X.assign(target=y)[::3], **settings)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "a.knn"))
        stored[name] = {
            "file": Path(folder, "a.knn").read_bytes(),
            "pickles": [
                pickle.dumps(model),
                pickle.dumps(estimator(**settings).fit(X[::3], y[::3])),
            ],
            "queries": queries,
            "answers": model.predict(queries).tolist(),
        }
with gzip.GzipFile(sys.argv[1], "wb", mtime=0) as file:
    pickle.dump(stored, file)
