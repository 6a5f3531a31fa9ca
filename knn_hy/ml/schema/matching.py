"""Find the columns of training among a query's: by name, or else by position."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, listed
from knn_hy.ml.schema.spellings import name_key

if TYPE_CHECKING:
    from knn_hy.ml.schema.schema import Schema

Positions = dict[Hashable, int]  # of the query's columns, by their names in training


def match_columns(
    schema: "Schema",
    names: list[Hashable] | None,
    width: int,
    misfits: Callable[[Positions], int] = lambda _: 0,
) -> Positions:
    """A feature is absent from the result only if it never varies in training.

    Where nameless columns could stand in two orders, the one with fewer `misfits` is taken.
    """
    if names is not None and (schema.is_named or schema.roles):
        found = _by_name(names, schema.all_names)
        lacking = [field for field in schema.fields if field.name not in found]
        shares_names = len(lacking) < len(schema.fields)
        if shares_names and all(field.is_constant for field in lacking):
            return found
        if shares_names or (schema.is_named and not any(map(_are_numbered, (names, schema.names)))):
            raise InputError(f"there is no column named {listed([each.name for each in lacking])}")
    return _by_position(schema, width, misfits)


def _are_numbered(names: list[Hashable]) -> bool:
    return names == list(range(len(names)))


def _by_name(names: list[Hashable], training_names: list[Hashable]) -> Positions:
    """The same name, or failing that one that differs only in case and spacing."""
    wanted = set(training_names)
    if repeated := [name for name, count in Counter(names).items() if count > 1 and name in wanted]:
        raise InputError(f"two columns are named {repeated[0]}, so they cannot be matched by name")
    found = {name: position for position, name in enumerate(names) if name in wanted}
    if len(found) < len(names):
        unmatched = {name_key(name): name for name in training_names if name not in found}
        for position, name in enumerate(names):
            if name not in wanted and name_key(name) in unmatched:
                found[unmatched.pop(name_key(name))] = position
    return found


def _by_position(schema: "Schema", width: int, misfits: Callable[[Positions], int]) -> Positions:
    """The columns are in training's order, with or without the label and those left out."""
    label = schema.label.name if schema.label else None
    used = {*schema.names, label}
    orders = dict.fromkeys(
        tuple(name for name in names if name != omitted)
        for names in (schema.all_names, [name for name in schema.all_names if name in used])
        for omitted in (None, label)
    )
    candidates = [
        {name: position for position, name in enumerate(order)}
        for order in orders
        if len(order) == width
    ]
    if len(candidates) == 1:
        return candidates[0]
    if not candidates and not schema.roles:  # in the words that scikit-learn's tools look for
        raise InputError(
            f"X has {width} features, but KNN is expecting {len(schema.fields)} features as input."
        )
    if not candidates:
        raise InputError(
            f"it has {counted(width, 'column')} and no names for them, but there should be "
            f"{len(schema.fields)}: {listed(schema.names)}"
        )
    first, second = map(misfits, candidates)
    if first == second:
        raise InputError(f"without a header, it is not clear whether it holds {label}")
    return candidates[second < first]
