"""Guards for the lab's procedures."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from hy.models import Keyword

from knn_hy.api.checks.values import (
    Port,
    T,
    check_comparable,
    items_of,
    neighbour_count,
    plain,
    shown,
)
from knn_hy.api.facts import parse_attributes, parse_examples
from knn_hy.errors import InputError
from knn_hy.lisp.values import Word
from knn_hy.port.examples import Attributes, Example
from knn_hy.prolog.values import Pair, Terms
from knn_hy.textfiles import FilePath, read_text

_INSTANCE = 'an instance is an example, a dict, or text like "[emp=yes, buy=car]"'
_EXAMPLES = "the examples are a list of (number, class, attributes)"
_NEIGHBORS = "neighbours are a list of (distance, class)"


def read_examples(file: FilePath, predicate: str = "example") -> Terms:
    """The `example(Number, Class, [name=value, ...])` facts in a Prolog `file`.

    Give another `predicate`, such as "test", to read those facts instead.
    """
    facts = parse_examples(read_text(file), str(file), str(predicate))
    return Terms(Example(fact.number, fact.label, Attributes(fact.attributes)) for fact in facts)


def dist(port: Port[T], x: Any, y: Any) -> T:
    y = as_attributes(y)
    return port(_matching(x, y, "x", "y"), y)


def nearest(port: Port[T], instance: Any, k: Any, examples: Any) -> T:
    examples = training_examples(examples)
    attributes = instance_for(examples, instance)
    return port(attributes, neighbour_count(k, len(examples), "examples"), examples)


def votes(port: Port[T], neighbors: Any) -> T:
    pairs = [items_of(pair, _NEIGHBORS) for pair in items_of(neighbors, _NEIGHBORS)]
    for pair in pairs:
        if len(pair) != 2 or not isinstance(pair[0], Real) or not 0 <= float(pair[0]) < math.inf:
            raise InputError(f"{_NEIGHBORS}; {shown(pair)} is not one")
        check_comparable(pair[1], "a neighbour's class")
    return port(Terms(Pair(*map(_atom, pair)) for pair in pairs))


def hold_out(port: Port[T], number: Any, examples: Any) -> T:
    examples = as_examples(examples)
    _check_number(number, examples)
    return port(number, examples)


def without(port: Port[T], numbers: Any, examples: Any) -> T:
    numbers, examples = items_of(numbers, "expected a list of numbers"), as_examples(examples)
    for number in numbers:
        _check_number(number, examples)
    return port(numbers, examples)


def repetitions(port: Port[T], examples: Any) -> T:
    return port(as_examples(examples))


def as_examples(examples: Any) -> Terms:
    """`examples` as a list of `Example`."""
    checked = Terms()
    for example in items_of(examples, _EXAMPLES):
        parts = items_of(example, _EXAMPLES)
        if len(parts) != 3:
            raise InputError(f"{_EXAMPLES}; {shown(example)} is not one")
        number, label, attributes = parts
        check_comparable(label, f"the class of example {number}")
        checked.append(Example(number, _atom(label), as_attributes(attributes)))
    return checked


def training_examples(examples: Any) -> Terms:
    """`examples` to learn from: at least one, and all with the same attribute names."""
    checked = as_examples(examples)
    if not checked:
        raise InputError("there are no examples")
    first = checked[0]
    for example in checked:
        names = f"example {example.number}", f"example {first.number}"
        _matching(example.attributes, first.attributes, *names)
    return checked


def plain_example(example: Example) -> Example:
    """`example` with `str` for its words."""
    attributes = {plain(name): plain(value) for name, value in example.attributes.items()}
    return Example(plain(example.number), plain(example.label), attributes)


def instance_for(examples: list[Example], instance: Any) -> Attributes:
    """The attributes of an `instance` that is to be classified by checked `examples`."""
    return _matching(instance, examples[0].attributes, "the instance", "the examples")


def _matching(instance: Any, model: Mapping[str, Any], name: str, model_name: str) -> Attributes:
    """The attributes of `instance`, which must have the same names as those of `model`."""
    attributes = as_attributes(instance)
    if unknown := [key for key in attributes if key not in model]:
        raise InputError(f"attribute {shown(unknown[0])} of {name} is not in {model_name}")
    if missing := [key for key in model if key not in attributes]:
        raise InputError(f"{name} lacks attribute {shown(missing[0])} of {model_name}")
    return attributes


def as_attributes(instance: Any) -> Attributes:
    """`instance` as names and values, however it was written."""
    if isinstance(instance, Example):
        instance = instance.attributes
    if type(instance) is Attributes:
        return instance
    if isinstance(instance, str):
        return Attributes(parse_attributes(instance))
    pairs = instance.items() if hasattr(instance, "items") else items_of(instance, _INSTANCE)
    attributes = Attributes()
    for pair in pairs:
        parts = [*parse_attributes(pair).popitem()] if isinstance(pair, str) else pair
        if len(parts := items_of(parts, _INSTANCE)) != 2:
            raise InputError(f"{_INSTANCE}; {shown(pair)} is not a name and a value")
        name, value = map(_atom, parts)
        check_comparable(value, f"attribute {shown(name)}")
        if name in attributes:
            raise InputError(f"attribute {shown(name)} is given twice")
        attributes[name] = value
    return attributes


def _atom(value: Any) -> Any:
    """Strings, symbols and keywords all stand for Prolog's atoms."""
    if isinstance(value, Keyword):
        return Word(value.name)
    return Word(value) if isinstance(value, str) else plain(value)


def _check_number(number: Any, examples: Terms) -> None:
    count = sum(example.number == number for example in examples)
    if count != 1:
        raise InputError(f"{count or 'no'} examples have the number {shown(number)}")
