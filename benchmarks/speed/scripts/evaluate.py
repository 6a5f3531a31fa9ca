"""What `knn-hy evaluate FILE [-k K]` does, with pandas and scikit-learn: evaluate.py FILE [K]."""

import sys

import pandas as pd
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

KS = [1, 2, 3, 4, 5, 7, 9, 11, 13, 15, 19, 23, 29, 39, 49]

table = pd.read_csv(sys.argv[1])
X, y = table.drop(columns="label"), table["label"]
folds = StratifiedKFold(5, shuffle=True, random_state=0)
model = make_pipeline(StandardScaler(), KNeighborsClassifier(n_jobs=-1))
if len(sys.argv) > 2:
    model.set_params(kneighborsclassifier__n_neighbors=int(sys.argv[2]))
    print(cross_val_score(model, X, y, cv=folds).mean())
else:
    search = GridSearchCV(model, {"kneighborsclassifier__n_neighbors": KS}, cv=folds)
    print(search.fit(X, y).best_score_)
