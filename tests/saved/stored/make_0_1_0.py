"""Write the pickles of 0.1.0 and their answers. Run it from a checkout of commit ba1d347."""

import gzip
import pickle
import sys

import numpy as np
import pandas as pd

import knn_hy

wine = pd.DataFrame(knn_hy.wine())
X = pd.DataFrame({"alcohol": wine[0], "magnesium": wine[4], "flavanoids": wine[6], "vat": 1})
X["hue"] = np.where(wine[10] > 1, "warm", "cool")
X.loc[::7, "alcohol"] = X.loc[::11, "hue"] = None
y = wine[13].map({1: "barolo", 2: "grignolino", 3: "barbera"})
numbers = X[["magnesium", "flavanoids"]].to_numpy()

plain = knn_hy.KNNClassifier
cases = {
    "defaults": (plain(), X),
    "range": (plain(4, scale="range", ties="article", column_weights={"alcohol": 3}), X),
    "ranks": (plain(scale="rank", metric="manhattan", learn="relevance"), X),
    "discriminant": (plain(learn="discriminant", weights="distance"), X),
    "hamming": (plain(metric="hamming"), X),
    "article": (plain(3, metric=knn_hy.distance, scale=None), numbers),
    "tuned": (knn_hy.KNNClassifierCV(), X),
}
stored = {}
for name, (model, rows) in cases.items():
    model.fit(rows[::3], y[::3])
    queries = rows[::10]
    stored[name] = {
        "pickle": pickle.dumps(model),
        "queries": queries.to_dict("records") if rows is X else queries.tolist(),
        "labels": model.predict(queries).tolist(),
        "shares": model.predict_proba(queries).tolist(),
        "distances": model.kneighbors(queries)[0].tolist(),
    }
with gzip.GzipFile(sys.argv[1], "wb", mtime=0) as file:
    pickle.dump(stored, file)
