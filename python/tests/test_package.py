"""What holds for every public name."""

import dataclasses
import doctest
import inspect
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import gridflood
from gridflood._moves import Moves

ROOT = Path(__file__).parents[2]
PUBLIC = {name: getattr(gridflood, name) for name in gridflood.__all__}
CALLED = [name for name, x in PUBLIC.items() if not dataclasses.is_dataclass(x)]


def promises(name, x):
    if dataclasses.is_dataclass(x):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(x))
        return
    for i, p in enumerate(inspect.signature(x).parameters.values()):
        default = "" if p.default is p.empty else f"={p.default!r}"
        if p.kind is p.VAR_KEYWORD:
            yield from (f"{name}(*, {key})" for key in Moves.__annotations__)
        elif p.kind is p.KEYWORD_ONLY:
            yield f"{name}(*, {p.name}{default})"
        elif p.name != "self":
            yield f"{name}({i}: {p.name}{default})"
    for method, f in vars(x).items():
        if not method.startswith("_"):
            yield from promises(f"{name}.{method}", f)


def test_listing():
    path = ROOT / "docs" / "api" / "python.txt"
    promised = set(path.read_text().splitlines())
    now = {line for name, x in PUBLIC.items() for line in promises(name, x)}
    assert not promised - now, "a program may rely on these"
    if os.environ.get("GRIDFLOOD_UPDATE"):
        path.write_text("".join(f"{line}\n" for line in sorted(now)))
    else:
        assert not now - promised, "GRIDFLOOD_UPDATE=1 adds these to the listing"


@pytest.mark.parametrize("name", CALLED)
def test_docstring_example(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "workers" in inspect.signature(PUBLIC[name]).parameters
    names = {"gridflood": gridflood, "np": np}
    test = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, "", 0)
    result = doctest.DocTestRunner().run(test, out=sys.stdout.write)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_blocks_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102


def test_it_is_marked_as_typed():
    assert Path(gridflood.__file__).with_name("py.typed").exists()
