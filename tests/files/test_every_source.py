"""One table gives the same predictions from every kind of source, for training and for queries."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from knn_hy import fit, predict


def table(random, rows):
    """Numbers, counts, words, flags and dates, some missing, and a label of any type."""
    columns = {
        "size": random.normal(size=rows).round(random.integers(1, 9))
        * 10.0 ** random.integers(-3, 4),
        "count": random.integers(0, 6, rows),
        "colour": random.choice(["red", "sea green", "it's", "1,5 €", "3+"], rows).astype(object),
        "flag": random.random(rows) < 0.5,
        "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 999, rows), "D"),
    }
    frame = pd.DataFrame(columns).iloc[:, random.permutation(len(columns))]
    for name in ("size", "colour"):
        frame[name] = frame[name].mask(random.random(rows) < 0.15)
    return frame


def as_arff(frame, path):
    def written(value):
        if pd.isna(value):
            return "?"
        text = f"{value:%Y-%m-%d}" if isinstance(value, pd.Timestamp) else str(value)
        return "'" + text.replace("'", "\\'") + "'" if isinstance(value, str) else text

    lines = ["@relation r"]
    for name, values in frame.items():
        nominal = "{" + ",".join(map(written, values.dropna().unique()[::-1])) + "}"
        kind = {"f": "numeric", "i": "integer", "M": "date yyyy-MM-dd"}.get(values.dtype.kind)
        lines.append(f"@attribute {name} {nominal if name == 'class' else kind or nominal}")
    rows = (",".join(map(written, row)) for row in frame.itertuples(index=False))
    path.write_text("\n".join([*lines, "@data", *rows]), encoding="utf-8")


def sources(frame, stem):
    paths = {name: stem.with_suffix(f".{name}") for name in ("csv", "xlsx", "arff", "parquet")}
    frame.to_csv(paths["csv"], index=False)
    frame.to_excel(paths["xlsx"], index=False)
    as_arff(frame, paths["arff"])
    frame.to_parquet(paths["parquet"])
    return paths | {"pandas": frame, "polars": pl.from_pandas(frame)}


@pytest.mark.parametrize("seed", range(6))
def test_the_source_changes_no_prediction(tmp_path, seed):
    random = np.random.default_rng(seed)
    train, queries = table(random, 40), table(random, 12)
    train["class"] = random.choice([["oak", "elm", "ash"], [10, 9, 2], [True, False]][seed % 3], 40)
    options = [{}, {"k": 4, "keep": "seen"}, {"k": 3, "learn": "discriminant"}][seed // 2]
    queries = sources(queries, tmp_path / "queries")

    def answers(model, queries):
        result = predict(model, queries)
        return list(map(str, result.labels)), result.shares

    models = [fit(source, **options) for source in sources(train, tmp_path / "train").values()]
    models[-1].save(tmp_path / "model.knn")
    expected = answers(models[0], queries["csv"])
    assert len(expected[0]) == 12
    for model in [*models, tmp_path / "model.knn"]:
        for kind, source in queries.items():
            assert answers(model, source) == expected, kind
