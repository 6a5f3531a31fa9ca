"""Imports run one way, and the type stubs say what the Hy files define."""

import ast
import inspect
import re
from importlib import import_module

import pytest
from oracles import ROOT

PACKAGE = ROOT / "knn_hy"
PLUMBING = {"errors", "folders", "hyloader", "outfiles", "terminal", "textfiles"}
BELOW_API = {"port", "lisp", "prolog"}
MAY_IMPORT = {
    "lisp": set(),
    "prolog": set(),
    "port": {"lisp", "prolog"},
    "api": BELOW_API,
    "lab": {"api"},
    "shell": {"study", "lab", "api", *BELOW_API},
    "study": {"shell", "api", *BELOW_API},
    "ml": {"api"},  # to read Prolog facts
    "cli": {"shell", "study", "ml"},
    **dict.fromkeys(PLUMBING, frozenset()),
}


def imported_parts(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".hy":
        return set(re.findall(r"knn-hy[./](\w+)", text))
    modules = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules += [f"{getattr(node, 'module', '')}.{each.name}" for each in node.names]
    return {found[1] for module in modules if (found := re.match(r"\.?knn_hy\.(\w+)", module))}


def test_imports_run_one_way():
    files = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".pyi", ".hy")]
    wrong = {}
    for path in files:
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if part not in ("__init__", "__main__"):
            wrong[path] = imported_parts(path) - {part, *MAY_IMPORT[part], *PLUMBING}
    assert len(wrong) > 100
    assert {path: parts for path, parts in wrong.items() if parts} == {}


@pytest.mark.parametrize("source", sorted(PACKAGE.glob("port/*.hy")), ids=lambda path: path.name)
def test_a_stub_matches_its_hy(source):
    module = import_module(f"knn_hy.port.{source.stem}")
    stubs = ast.parse(source.with_suffix(".pyi").read_text(encoding="utf-8")).body
    declared = [node for node in stubs if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    assert declared
    for stub in declared:
        defined = getattr(module, stub.name)
        assert defined.__module__ == module.__name__
        if isinstance(stub, ast.FunctionDef):
            parameters = inspect.signature(defined).parameters
            optional = [each for each in parameters.values() if each.default is not each.empty]
            assert [each.arg for each in stub.args.args] == [*parameters][: len(stub.args.args)]
            assert len(stub.args.args) - len(stub.args.defaults) == len(parameters) - len(optional)
