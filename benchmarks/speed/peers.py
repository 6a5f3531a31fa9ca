"""The other tools, each used as well as it can be: all cores, fit and vote included."""

from collections.abc import Callable
from typing import Any

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from shapes import LEVELS, Job
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

SCIKIT_LEARN = "scikit-learn"


def prepare(job: Job, *, scaled: bool, metric: str = "euclidean") -> tuple[Any, Any]:
    """Z-score the numbers if asked, and spread categories out so that a mismatch adds 1.

    Plain numpy does both faster than scikit-learn's StandardScaler and OneHotEncoder.
    """
    width = job.shape.numeric
    parts = [job.train[:, :width], job.queries[:, :width]]
    if scaled and width:
        mean = np.einsum("ij->j", parts[0]) / len(job.train)
        parts = [part - mean for part in parts]
        factors = 1 / np.sqrt(np.einsum("ij,ij->j", parts[0], parts[0]) / len(job.train))
        for part in parts:
            part *= factors
    if job.shape.categorical:
        one_hot = np.eye(LEVELS) * (0.5**0.5 if metric == "euclidean" else 0.5)
        parts = [
            np.hstack([part, _spread(one_hot, whole[:, width:])])
            for part, whole in zip(parts, (job.train, job.queries), strict=True)
        ]
    return parts[0], parts[1]


def _spread(one_hot: Any, codes: Any) -> Any:
    return one_hot.take(codes.astype(np.intp), axis=0).reshape(len(codes), -1)


def _faiss_flat(job: Job, scaled: bool) -> Any:
    train, queries = prepare(job, scaled=scaled)
    index = faiss.IndexFlatL2(train.shape[1])
    index.add(train.astype(np.float32))
    return index.search(queries.astype(np.float32), job.shape.k)[1]


def _faiss_binary(job: Job, _scaled: bool) -> Any:
    """One-hot bits, padded to whole 64-bit words, for which FAISS has its fastest loops."""
    parts = (job.train, job.queries)
    bits = [np.packbits(_spread(np.eye(LEVELS, dtype=bool), part), axis=1) for part in parts]
    train, queries = (np.pad(part, [(0, 0), (0, -part.shape[1] % 8)]) for part in bits)
    index = faiss.IndexBinaryFlat(8 * train.shape[1])
    index.add(train)
    return index.search(queries, job.shape.k)[1]


def _ckdtree(job: Job, scaled: bool) -> Any:
    train, queries = prepare(job, scaled=scaled)
    return cKDTree(train, balanced_tree=False).query(queries, job.shape.k, workers=-1)[1]


def _pykdtree(job: Job, scaled: bool) -> Any:
    train, queries = prepare(job, scaled=scaled)
    return KDTree(train).query(queries, job.shape.k)[1]


def _scikit_learn(job: Job, scaled: bool) -> Any:
    train, queries = prepare(job, scaled=scaled)
    model = KNeighborsClassifier(job.shape.k, n_jobs=-1).fit(train, job.labels)
    return model.kneighbors(queries, return_distance=False)


def searches(job: Job) -> dict[str, Callable[[Job, bool], Any]]:
    """The peers that can take this job. Each returns the rows that it finds."""
    found = {
        SCIKIT_LEARN: _scikit_learn,
        "FAISS": _faiss_flat,
        "cKDTree": _ckdtree,
        "pykdtree": _pykdtree,
    }
    if job.shape.numeric + LEVELS * job.shape.categorical > 127:  # pykdtree's limit
        del found["pykdtree"]
    return found if job.shape.numeric else found | {"FAISS binary": _faiss_binary}


def classify(name: str, job: Job, scaled: bool) -> Any:
    if name == SCIKIT_LEARN:
        return classify_by_scikit_learn(job, scaled, "euclidean")
    labels = job.labels[searches(job)[name](job, scaled)]
    classes = job.labels.max() + 1
    cells = labels + classes * np.arange(len(labels))[:, None]
    votes = np.bincount(cells.ravel(), minlength=classes * len(labels))
    return votes.reshape(-1, classes).argmax(axis=1)


def classify_by_scikit_learn(job: Job, scaled: bool, metric: str) -> Any:
    train, queries = prepare(job, scaled=scaled, metric=metric)
    model = KNeighborsClassifier(job.shape.k, metric=metric, n_jobs=-1)
    return model.fit(train, job.labels).predict(queries)


def regress_by_scikit_learn(job: Job) -> Any:
    train, queries = prepare(job, scaled=True)
    return KNeighborsRegressor(job.shape.k, n_jobs=-1).fit(train, job.labels).predict(queries)


def plain_scan(job: Job) -> Any:
    """Every distance in vectorised float64, and the k smallest."""
    columns = job.train.T.copy()
    differences = (columns - query[:, None] for query in job.queries)
    return [np.einsum("ij,ij->j", each, each).argpartition(job.shape.k) for each in differences]
