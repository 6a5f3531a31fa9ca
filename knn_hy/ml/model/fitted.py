"""What a fitted classifier and a fitted regressor share: the points, and the search among them."""

import copy
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers, Metric
from knn_hy.ml.model.cosine import Directions
from knn_hy.ml.model.encoding import ROUNDING, Encoding, LearntMap, Map, Mapped, Space
from knn_hy.ml.model.examples import Examples, densified
from knn_hy.ml.model.neighbors import Finder, Neighbors, Request
from knn_hy.ml.model.novelty import flags_of, near_enough, too_lonely
from knn_hy.ml.model.teaching import teachers_among, teaching_folds
from knn_hy.ml.model.voters import Rules, Voters, in_pieces
from knn_hy.ml.model.weighing import row_weights
from knn_hy.ml.settings import Settings, check_jobs, checked_k

# Rows as `Model.read` gives them. None stands for each training row, left out with its group.
Queries = Floats | None


class Model:
    """Training rows, ready to be searched.

    Its whole state is `examples`, `settings` and `learnt`, which keeps what was costly to work
    out from those two. A pickle holds nothing else.
    """

    def __init__(
        self,
        examples: Examples,
        settings: Settings,
        n_jobs: int | None = None,
        learnt: Mapping[str, Floats] | None = None,
    ) -> None:
        check_jobs(n_jobs)
        self.examples, self.settings, self.n_jobs = examples, settings, n_jobs
        self.learnt = dict(learnt or {})
        self.row_weights = row_weights(examples, settings.class_weight)
        self.checked_k(settings.n_neighbors)
        self.encoding = Encoding(examples, settings, n_jobs)
        self._build(teachers_among(examples) if self.learns else None)

    def __reduce__(self) -> tuple[Any, ...]:
        from knn_hy.ml.saved.state import model_from, state_of

        return model_from, (state_of(self), self.n_jobs)

    @property
    def learns(self) -> bool:
        """Whether it takes more from the targets than its neighbours' votes."""
        return bool(self.settings.learn or self.settings.adjust)

    @property
    def column_weights(self) -> dict[Hashable, float]:
        """What each column counts for in the distance, after scaling: as given, times as learnt."""
        weights = self.encoding.column_weights * (self._map.weights if self._map else 1.0)
        return dict(zip(self.examples.schema.names, weights.tolist(), strict=True))

    def read(self, X: Any) -> Floats:
        """Queries of any form, as rows like those of `examples`."""
        return self.encoding.read(densified(X))

    def revised(self, n_jobs: int | None, **options: Any) -> Self:
        """The same model with another k, `weights` or `ties`, which need no new fit."""
        check_jobs(n_jobs)
        model = copy.copy(self)
        model.settings, model.n_jobs = replace(self.settings, **options), n_jobs
        if any(getattr(self.settings, name) != value for name, value in options.items()):
            model.learnt = {}
        return model

    def __copy__(self) -> Self:
        model = object.__new__(type(self))
        model.__dict__ |= self.__dict__
        return model

    def nearest(self, rows: Queries, k: int | None = None) -> tuple[Floats, Integers]:
        """The distances and positions of the first k training rows, each of shape (rows, k)."""
        k = self.checked_k(self.settings.n_neighbors if k is None else k, rows is None, listed=True)
        distances = np.empty((self.count(rows), k))
        positions = np.empty(distances.shape, dtype=np.intp)

        def record(_: Self, found: Neighbors) -> None:
            distances[found.queries], positions[found.queries] = found.distances, found.rows

        self._search(rows, k, None, record)
        return distances, positions

    def flags(self, rows: Floats, nearest: Floats | None = None) -> NDArray[np.object_]:
        """Why not to trust each row's answer, or "". Giving `nearest` saves a search."""
        nearest = self.nearest(rows, 1)[0][:, 0] if nearest is None else nearest
        alone = nearest > self._remembered("near_enough", near_enough)
        if alone.any():  # only then is a search among the training rows worth its time
            alone &= nearest > self._remembered("too_lonely", too_lonely)
        return flags_of(self.examples, rows, alone)

    def calibrate(self) -> None:
        """Work out now, and keep in `learnt`, what the first answers would have to wait for."""
        self._remembered("too_lonely", too_lonely)

    def _remembered(self, name: str, measure: Callable[[Finder, Examples], float]) -> Floats:
        if name not in self.learnt:
            self.learnt[name] = np.array([measure(self.finder, self.examples)])
        return self.learnt[name]

    def count(self, rows: Queries) -> int:
        return len(self.examples if rows is None else rows)

    def most_k(self, leaving_out: bool = False, *, listed: bool = False) -> int:
        """How many rows every query can count on. Unless `listed`, weights may count as rows."""
        counts, groups = None if listed else self.examples.counts, self.examples.groups
        if self.row_weights is None and groups is None:
            return len(self.examples) - leaving_out
        sizes = np.ones(len(self.examples), dtype=np.intp) if counts is None else counts
        if self.row_weights is not None:
            sizes = sizes * (self.row_weights > 0)
        if not leaving_out:
            return int(sizes.sum())
        return int(sizes.sum() - (sizes if groups is None else np.bincount(groups, sizes)).max())

    def checked_k(self, k: object, leaving_out: bool = False, *, listed: bool = False) -> int:
        k = checked_k(k)
        if k > (most := self.most_k(leaving_out, listed=listed)):
            rows = self.most_k(listed=listed)
            have = "is only 1 sample" if rows == 1 else f"are only {rows} rows"
            left_out = {0: "", 1: ", and one is left out"}.get(
                rows - most, f", and up to {rows - most} are left out"
            )
            raise InputError(f"k (n_neighbors) is {k}, but there {have} to train on{left_out}.")
        return k

    def consult(
        self,
        rows: Queries,
        ks: list[int],
        record: Callable[[Self, Voters], None],
        *,
        only: Integers | None = None,
        listed: bool = False,
        nearest: Floats | None = None,
    ) -> None:
        """Hand each query's voters to `record`, in pieces, in any order and thread.

        They come with the model that found them, which for a training row is one that did not
        learn from it. `only` picks some of the training rows. `nearest` is filled with each
        query's least distance, for `flags`.
        """
        self.checked_k(ks[-1], rows is None)
        boxes = 1 if self.examples.classes is None else len(self.examples.classes)
        rules = self.rules

        def receive(model: Self, neighbors: Neighbors) -> None:
            if nearest is not None:
                nearest[neighbors.queries] = neighbors.distances[:, 0]
            for voters in in_pieces(neighbors, ks, rules, boxes):
                record(model, voters)

        self._search(rows, ks[-1], rules.margin, receive, only, listed)

    @property
    def rules(self) -> Rules:
        return Rules(self.settings.ties, self.space.noise, self.row_weights, self.examples.counts)

    def _search(
        self,
        rows: Queries,
        k: int,
        margin: float | None,
        receive: Callable[[Self, Neighbors], None],
        only: Integers | None = None,
        listed: bool = False,
    ) -> None:
        if rows is not None:
            self.finder.find(rows, Request(k, margin, self.n_jobs, partial(receive, self), listed))
            return
        for positions, model in self._untaught_by(only):
            request = Request(k, margin, self.n_jobs, partial(receive, model), listed)
            model.finder.find_own(positions, self.examples.groups, request)
            del model, request  # before the next is built

    def _untaught_by(self, only: Integers | None) -> Iterator[tuple[Integers, Self]]:
        """The training rows in lots, each with a model that has learnt nothing from them."""
        if not self.learns:
            yield np.arange(len(self.examples)) if only is None else np.unique(only), self
            return
        for positions, teachers in teaching_folds(self.examples):
            asked = positions if only is None else positions[np.isin(positions, only)]
            if len(asked):
                model = copy.copy(self)
                model.learnt = {}
                model._build(teachers if len(teachers) else positions)
                yield asked, model

    def _build(self, teachers: Integers | None) -> None:
        self._map, amounts = self._learn(teachers)
        encoding, cosine = self.encoding, self.settings.metric == "cosine"
        maps: list[Map] = [self._map] if self._map else []
        metric = self._map.metric if self._map else encoding.metric
        if cosine and isinstance(metric, Metric):
            maps.append(Directions(encoding.points, metric))
        noise = ROUNDING if cosine else encoding.noise  # no learnt map stretches a distance
        self.space: Space = Mapped(encoding, maps, noise, self.n_jobs) if maps else encoding
        may_vote = None if self.row_weights is None else self.row_weights > 0
        self.finder = Finder(
            self.space, self._kinds, amounts=amounts, may_vote=may_vote, cosine=cosine
        )

    def _learn(self, teachers: Integers | None) -> tuple[LearntMap | None, Floats | None]:
        """The map that `learn` asks for, and the amounts that neighbours are to come with."""
        raise NotImplementedError

    @cached_property
    def _kinds(self) -> Integers:
        """Equal rows can be counted together if they have the same class and weight."""
        examples = self.examples
        kinds = np.zeros(len(examples), np.intp) if examples.classes is None else examples.targets
        if examples.weights is None:
            return kinds
        return np.unique(examples.weights, return_inverse=True)[1] * int(kinds.max() + 1) + kinds
