"""What `knn-hy predict TRAIN QUERIES -k 5 -o OUTPUT` does, with pandas and scikit-learn."""

import sys

import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

train, queries = pd.read_csv(sys.argv[1]), pd.read_csv(sys.argv[2])
model = make_pipeline(StandardScaler(), KNeighborsClassifier(5, n_jobs=-1))
shares = model.fit(train.drop(columns="label"), train["label"]).predict_proba(queries)
queries["prediction"], queries["share"] = model.classes_[shares.argmax(axis=1)], shares.max(axis=1)
queries.to_csv(sys.argv[3], index=False)
