"""The result of `explain`, and how it is shown."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from knn_hy.ml.display import Block, Grid, Report, counted, listed, rounded
from knn_hy.ml.files import Dataset
from knn_hy.ml.model import Explanation, Neighbor
from knn_hy.ml.model.influence import Influence
from knn_hy.ml.schema.spellings import text_of

MOST_SHOWN = 15  # neighbours, and columns


@dataclass(repr=False, eq=False)
class Reasons(Report):
    """The model's `explanation` of a `query`, with each voter's line in the training file."""

    explanation: Explanation
    query: pd.Series
    data: Dataset
    settings: dict[str, Any]
    notes: list[str]

    @property
    def prediction(self) -> Any:
        return self.explanation.prediction

    @property
    def lines(self) -> list[int]:
        return [int(self.data.lines[voter.row]) for voter in self.explanation.neighbors]

    def as_dict(self) -> dict[str, Any]:
        why = self.explanation
        voters = [
            {"line": line} | voter._asdict() | {"filled": why.filled.get(voter.row, [])}
            for voter, line in zip(why.neighbors, self.lines, strict=True)
        ]
        for voter, value in zip(voters, why.adjusted or [], strict=False):
            voter["adjusted"] = value
        votes = {text_of(label): total for label, total in why.votes.items()}
        query = self.query.to_dict().items()
        return {
            "label": self.data.label,
            "query": {name: None if pd.isna(value) else value for name, value in query},
            "prediction": why.prediction,
            **({"range": why.range} if why.range else {"share": why.share, "votes": votes}),
            "flag": why.flag,
            "filled": why.filled.get(None, []),
            "influences": [influence._asdict() for influence in why.influences],
            "neighbors": voters,
            "column_shares": why.column_shares,
            "settings": self.settings,
            "notes": self.notes,
        }

    def blocks(self) -> list[Block]:
        return [self._headline(), *self._influences(), *self._neighbours(), *self._distances()]

    def _headline(self) -> list[str]:
        why = self.explanation
        if why.range:
            low, high = map(rounded, why.range)
            lines = [f"Prediction: {rounded(why.prediction)}, likely {low} to {high} (90% range)"]
        else:
            votes = [f"{total:.4g} for {label}" for label, total in why.votes.items()]
            lines = [
                f"Prediction: {why.prediction}, with {why.share:.0%} of the vote",
                f"Votes: {listed(votes)}",
            ]
        return lines + [f"Flag: {why.flag}. The answer may mean little."] * bool(why.flag)

    def _influences(self) -> list[Block]:
        why = self.explanation
        moving = [each for each in why.influences if each.change or each.flips]
        shown, untried = moving[:MOST_SHOWN], len(self.data.features) - len(why.influences)
        rest = [f"{counted(untried, 'more column')} went untried."] * bool(untried)
        if not shown:
            return [["No value that was tried in a single column moves the answer.", *rest]]
        if why.range:
            header = ["depends on", "query", "other values move it by", "to between"]
        else:
            header = ["depends on", "query", "other values move the vote by", "another answer"]
        rows = [[each.column, self._asked(each.column), *self._effect(each)] for each in shown]
        if others := [each.column for each in why.influences if each not in shown]:
            which = others[0] if len(others) == 1 else f"the other {len(others):,}"
            verdict = "move it less" if len(moving) > len(shown) else "do nothing"
            rest.insert(0, f"The values that were tried for {which} {verdict}.")
        return [Grid(header, rows, left=2), rest]

    def _effect(self, influence: Influence) -> list[str]:
        if self.explanation.range:
            ends = f"{rounded(influence.lowest)} and {rounded(influence.highest)}"
            return [rounded(influence.change), ends]
        flip = influence.flip and f"{influence.flip[1]} at {text_of(influence.flip[0])}"
        return [f"{100 * influence.change:.0f} points", flip or ""]

    def _neighbours(self) -> list[Block]:
        why = self.explanation
        voters = why.neighbors
        header = [self.data.label, "line", "distance", "vote", "differs most in"]
        rows = [
            [
                rounded(voter.label) if why.range else voter.label,
                line,
                f"{voter.distance:.4g}",
                f"{voter.vote:.4g}",
                self._chief(voter),
            ]
            for voter, line in zip(voters[:MOST_SHOWN], self.lines, strict=False)
        ]
        if why.adjusted and self.settings.get("adjust"):
            header.insert(1, "adjusted")
            for row, value in zip(rows, why.adjusted, strict=False):
                row.insert(1, rounded(value))
        more = counted(len(voters) - len(rows), "more neighbour")
        rest = [f"and {more}, out to {voters[-1].distance:.4g}"] if len(voters) > len(rows) else []
        return [Grid(header, rows), rest + self._filled_in()]

    def _chief(self, voter: Neighbor) -> str:
        shares, filled = voter.column_shares, self.explanation.filled
        name = max(shares, key=shares.__getitem__, default=None)
        if not shares.get(name):
            return ""
        is_filled = name in filled.get(voter.row, []) + filled.get(None, [])
        return f"{name}{' (filled in)' * is_filled} {shares[name]:4.0%}"

    def _filled_in(self) -> list[str]:
        filled, count = self.explanation.filled, len(self.explanation.neighbors)
        lacking = [name for row, names in filled.items() if row is not None for name in names]
        counts = pd.Series(lacking, dtype=object).value_counts().items()
        parts = [
            f"{name} for {rows:,} of the {counted(count, 'neighbour')}" for name, rows in counts
        ]
        return [f"Filled in with the training mean: {listed(parts, 3)}."] if parts else []

    def _distances(self) -> list[Block]:
        why = self.explanation
        shares, first = why.column_shares, why.neighbors[0].row
        if not any(shares.values()):  # exact matches, or a function that hides its workings
            return []
        nearest = self.data.X.iloc[[first]].astype(object).iloc[0]
        names = sorted(self.data.features, key=lambda name: -shares[name])
        rows = [
            [
                name,
                self._asked(name),
                self._shown(nearest[name], first, name),
                f"{shares[name]:.0%}",
            ]
            for name in names[:MOST_SHOWN]
        ]
        if rest := names[MOST_SHOWN:]:
            together = sum(shares[name] for name in rest)
            rows.append([f"({len(rest):,} more)", "", "", f"{together:.0%}"])
        return [Grid(["column", "query", "nearest", "share of the distances"], rows)]

    def _asked(self, name: Any) -> str:
        return self._shown(self.query[name], None, name)

    def _shown(self, value: Any, row: int | None, name: Hashable) -> str:
        if name in self.explanation.filled.get(row, []):
            return "? (filled in)"
        return "?" if pd.isna(value) else text_of(value)
