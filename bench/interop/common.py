"""What the checks against other programs share."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

INTEGERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"]
TYPES = [*INTEGERS, "f4", "f8"]


class Check:
    """Runs the binary in a folder of its own, and counts what agrees."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary = binary
        self.folder = folder
        self.passed = 0
        self.failed = 0
        self.gaps: set[str] = set()
        self.warnings = ""  # of the last run

    def path(self, name: str) -> str:
        return str(self.folder / name)

    def run(self, case: str, *args: str) -> str | None:
        """Return the standard output, or None if the command failed."""
        done = subprocess.run(
            [self.binary, *args], capture_output=True, text=True, check=False
        )
        self.warnings = done.stderr
        if done.returncode != 0:
            self.expect(case, False, done.stderr.strip())
            return None
        return done.stdout

    def expect(self, case: str, holds: bool, otherwise: str) -> None:
        if holds:
            self.passed += 1
        else:
            self.failed += 1
            print(f"FAIL {case}: {otherwise}")

    def same(self, case: str, got: Array, want: Array) -> None:
        equal = np.array_equal(got, want, equal_nan=True)
        self.expect(
            case,
            equal,
            f"got {got.shape} {got.flat[:6]}, want {want.shape} {want.flat[:6]}",
        )


def samples(dtype: str, shape: tuple[int, ...], bits: int = 0) -> Array:
    """Return noise over the type's whole range, with some runs for compressors."""
    rng = np.random.default_rng(1)
    if np.dtype(dtype).kind == "f":
        cells: Array = (rng.normal(size=shape) * 1000).astype(dtype)
    else:
        limits = np.iinfo(dtype)
        cells = rng.integers(
            limits.min, 2**bits - 1 if bits else limits.max, shape, dtype, endpoint=True
        )
    cells[shape[0] // 2 :, shape[1] // 3 :] = cells[0, 0]
    return cells


def main(*parts: Callable[[Check], None]) -> None:
    if len(sys.argv) != 2:
        sys.exit(f"usage: python {sys.argv[0]} PATH_TO_GRIDFLOOD")
    with tempfile.TemporaryDirectory() as folder:
        check = Check(Path(sys.argv[1]).resolve(), Path(folder))
        for part in parts:
            before = check.passed
            part(check)
            print(f"{part.__name__}: {check.passed - before} agree")
        for gap in sorted(check.gaps):
            print(f"known gap: {gap}")
    sys.exit(f"{check.failed} differ" if check.failed else 0)
