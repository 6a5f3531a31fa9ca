"""What `knn-hy predict TRAIN QUERIES -k 5 -o OUTPUT` does, with pandas and scikit-learn.

TRAIN may be a joblib file. With no QUERIES, OUTPUT is such a file, as from `knn-hy fit`.
"""

import sys

import joblib
import pandas as pd

source, *queries, output = sys.argv[1:]
if source.endswith(".joblib"):
    model = joblib.load(source)
else:
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    train = pd.read_csv(source)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(5, n_jobs=-1))
    model.fit(train.drop(columns="label"), train["label"])

if queries:
    table = pd.read_csv(queries[0])
    shares = model.predict_proba(table)
    table["prediction"], table["share"] = model.classes_[shares.argmax(axis=1)], shares.max(axis=1)
    table.to_csv(output, index=False)
else:
    joblib.dump(model, output)
