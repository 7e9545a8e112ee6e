"""Pins the package's API, as internal/test/compat does for the rest of the product."""

import inspect
import re
import typing

from conftest import ROOT, USERS_ENVIRONMENT

import plainview
from plainview import _requests

PINNED = ROOT / "internal/test/compat/pinned/python.txt"


def describe_call(name, function):
    signature = inspect.signature(function)
    parameters = [parameter for parameter in signature.parameters.values() if parameter.name != "self"]
    # One fact, since one more required parameter is a break.
    required = [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    yield f"{name}({', '.join(required)}) -> {signature.return_annotation}"
    for position, parameter in enumerate(parameters):
        if options := re.fullmatch(r"Unpack\[(\w+)\]", str(parameter.annotation)):
            yield from (f"{name} takes by keyword {key}" for key in getattr(_requests, options[1]).__annotations__)
            continue
        place = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"at {position}"
        yield f"{name} takes {place} {parameter}"


def describe(name, value):
    if typing.is_typeddict(value):
        for key, hint in typing.get_type_hints(value).items():
            yield f"{name}[{key!r}] {'optional ' * (key in value.__optional_keys__)}{inspect.formatannotation(hint)}"
    elif inspect.isclass(value):
        yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:])
        for member, method in inspect.getmembers(value, inspect.isfunction):
            if not member.startswith("_") or member.endswith("__"):
                yield from describe_call(f"{name}.{member}", method)
    elif callable(value):
        yield from describe_call(name, value)
    else:
        yield f"{name} is a {type(value).__name__}"


def test_nothing_pinned_is_gone():
    facts = {fact for name in plainview.__all__ for fact in describe(name, getattr(plainview, name))}
    pinned = set(PINNED.read_text().splitlines())
    assert not pinned - facts, "this breaks users, who rely on these lines of pinned/python.txt"
    if USERS_ENVIRONMENT.get("PLAINVIEW_TEST_PIN"):
        PINNED.write_text("".join(f"{fact}\n" for fact in sorted(facts)))
