"""Show how a vote went. Every figure comes from the definitions that are in use."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import pairwise
from math import isclose
from typing import Any, NamedTuple

from knn_hy.api.checks import lab as lab_guard
from knn_hy.api.checks.values import Current, items_of, plain
from knn_hy.api.shares import column_shares
from knn_hy.errors import InputError
from knn_hy.lisp.values import NIL, Vector
from knn_hy.port.tables import Text
from knn_hy.prolog.values import Pair, prolog_repr
from knn_hy.terminal import aligned, printable

_SHOWN_PAST_THE_CUT = 2
_OUR_MODULES = ("knn_hy.port.", "knn_hy.api.")
_ROWS = "the training rows are a sequence of rows"


class Why(Text):
    """The account of a vote, as text."""

    answer: Any  # what the call itself returned
    nearest: list[int]  # the places of the rows that voted, where that can be told


class Neighbour(NamedTuple):
    place: int
    distance: Any
    label: Any


_Findings = tuple[list[Neighbour], list[str]]  # those who voted, and the paragraphs


def why(current: Current, name: str, *arguments: Any) -> Why:
    """Call `classify`, `knn` or `knnw` with `arguments`, and tell how it came to its answer."""
    if name not in ("classify", "knn", "knnw") or len(arguments) != 3:
        raise InputError(
            "why takes (classify x train k), (knn x k examples) or (knnw x k examples)"
        )
    arguments = tuple([*value] if hasattr(value, "__next__") else value for value in arguments)
    answer = current(name)(*arguments)
    explain = _article if name == "classify" else _lab
    voters, paragraphs = explain(current, name, answer, *arguments)
    if not str(getattr(current(name), "__module__", "")).startswith(_OUR_MODULES):
        paragraphs.append(f"This {name} is your own, so it may decide by other means.")
    paragraphs.append(f"{name} answers {printable(answer)}.")
    account = Why("\n\n".join(filter(None, paragraphs)))
    account.answer, account.nearest = answer, [neighbour.place for neighbour in voters]
    return account


def _article(current: Current, _name: str, answer: Any, x: Any, train: Any, k: Any) -> _Findings:
    rows, k = [_as_row(row) for row in items_of(train, _ROWS)], int(k)
    distance, read_label = current("distance"), current("read_label")
    point = _as_row(x)
    if len(point) == len(rows[0]) - 1:
        point = Vector([*point, NIL])  # as the checks on `process` do
    measured = [Neighbour(i, distance(point, row), read_label(row)) for i, row in enumerate(rows)]
    labels = items_of(current("process")(x, train), "process must return a sequence of labels")
    ranked = _in_order_of(labels, measured, key=lambda neighbour: neighbour.label)
    if ranked is None:
        shown = " ".join(map(printable, labels[:k]))
        table, columns = f"process does not rank by distance. Its first {k} are: {shown}", ""
    else:
        header = ["row", "distance", "label"]
        table = _table(header, ranked, k, lambda near: [near.place, _number(near[1]), near.label])
        columns = column_shares(distance, point, rows, [near.place for near in ranked[:k]])
    return (ranked or [])[:k], [table, _verdict([*Counter(labels[:k]).items()], answer), columns]


def _lab(current: Current, name: str, answer: Any, x: Any, k: Any, given: Any) -> _Findings:
    examples, k = lab_guard.training_examples(given), int(k)
    point = lab_guard.instance_for(examples, x)
    dist, count = current("dist"), current("sum" if name == "knn" else "sumw")
    measured = [Neighbour(i, dist(point, e.attributes), e.label) for i, e in enumerate(examples)]
    nearest = current("neighbors")(point, k, examples)
    pairs = _pairs(nearest)
    ranked = _in_order_of(pairs, measured, key=lambda neighbour: neighbour[1:])
    tally = [(label, votes) for votes, label in _pairs(count(nearest))]

    def cells(neighbour: Neighbour) -> list[Any]:
        number, label, attributes = examples[neighbour.place]
        differing = (f"{key}={prolog_repr(v)}" for key, v in attributes.items() if v != point[key])
        return [number, _number(neighbour.distance), label, ", ".join(differing)]

    if ranked is None:
        shown = ", ".join(f"{_number(distance)}-{printable(label)}" for distance, label in pairs)
        table = f"neighbors does not rank by dist. It gives: {shown}"
    else:
        table = _table(["example", "distance", "class", "differs in"], ranked, len(pairs), cells)
    weights = _weights(count, pairs) if name == "knnw" else ""
    return (ranked or [])[: len(pairs)], [table, weights, _verdict(tally, answer)]


def _as_row(row: Any) -> Any:
    return row if isinstance(row, list) else items_of(row, _ROWS)


def _pairs(pairs: Any) -> list[tuple[Any, ...]]:
    expected = "expected a list of (number, class)"
    return [tuple(items_of(pair, expected)) for pair in items_of(pairs, expected)]


def _in_order_of(
    ranking: list[Any], measured: list[Neighbour], key: Callable[[Neighbour], Any]
) -> list[Neighbour] | None:
    """All the neighbours, starting with those that `ranking` names by `key`.

    None if that is not an order of distance, for then we cannot tell which rows were meant.
    """
    by_distance = sorted(measured, key=lambda neighbour: neighbour.distance)
    waiting: dict[Any, deque[Neighbour]] = defaultdict(deque)
    for neighbour in by_distance:
        waiting[key(neighbour)].append(neighbour)
    try:
        ranked = [waiting[item].popleft() for item in ranking]
    except (IndexError, TypeError):
        return None
    places = {neighbour.place for neighbour in ranked}
    ranked += [neighbour for neighbour in by_distance if neighbour.place not in places]
    return ranked if all(a.distance <= b.distance for a, b in pairwise(ranked)) else None


def _table(
    header: list[str], ranked: list[Neighbour], k: int, cells: Callable[[Neighbour], list[Any]]
) -> str:
    """The nearest rows, with a line where k cuts them off."""
    shown = ranked[: k + _SHOWN_PAST_THE_CUT]
    lines = aligned([header, *map(cells, shown)], left=len(header)).split("\n")
    is_split = 0 < k < len(ranked) and ranked[k - 1].distance == ranked[k].distance
    remark = ", between equal distances" if is_split else ""
    lines.insert(k + 1, f"-- k = {k} cuts here{remark} ".ljust(max(map(len, lines)), "-").rstrip())
    return "\n".join(lines)


def _weights(count: Callable[..., Any], pairs: list[tuple[Any, ...]]) -> str:
    """What one neighbour's vote is worth at each distance."""
    if any(distance == 0 for distance, _ in pairs):
        exact = [pair for pair in pairs if pair[0] == 0]
        if _pairs(count(exact)) == _pairs(count(pairs)):
            return "Only the exact matches, at distance 0, vote."
    worth = (
        f"{_number(votes)} at distance {_number(distance)}"
        for distance, label in dict(pairs).items()
        for votes, _ in _pairs(count([Pair(distance, label)]))
    )
    return f"A vote counts {', '.join(worth)}."


def _verdict(tally: list[tuple[Any, Any]], answer: Any) -> str:
    """The votes, given nearest class first, and how `answer` stands among them."""
    by_votes = sorted(tally, key=lambda entry: -entry[1])
    lines = [f"Votes: {', '.join(f'{_number(n)} for class {printable(c)}' for c, n in by_votes)}."]
    leaders = [label for label, votes in tally if isclose(votes, by_votes[0][1], rel_tol=1e-15)]
    if answer not in leaders:
        lines.append(f"The answer, {printable(answer)}, does not have the most votes.")
    elif len(leaders) > 1:
        position = {0: "first", len(leaders) - 1: "last"}.get(leaders.index(answer))
        reason = f", whose nearest neighbour comes {position}" if position else ""
        lines.append(f"A tie between {_listed(leaders)} went to {printable(answer)}{reason}.")
    return "\n".join(lines)


def _listed(labels: Iterable[Any]) -> str:
    *others, last = map(printable, labels)
    return f"{', '.join(others)} and {last}"


def _number(value: Any) -> str:
    return str(value) if type(plain(value)) is int else f"{float(value):.6g}"
