"""What every Python peer shares. example.py is the smallest peer."""

import json
import math
import platform
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")

# The libraries whose versions are reported if a peer imports them.
LIBRARIES = {
    "cv2": "OpenCV",
    "dask": "Dask",
    "dask_image": "dask-image",
    "edt": "edt",
    "fill_voids": "fill-voids",
    "numpy": "NumPy",
    "osgeo": "GDAL",
    "PIL": "Pillow",
    "scipy": "SciPy",
    "skimage": "scikit-image",
    "tifffile": "tifffile",
}


class Request:
    """The name=value arguments from the harness, and the stopwatch."""

    def __init__(self, words: list[str]) -> None:
        self.args = dict(word.split("=", 1) for word in words)
        self.threads = self.integer("threads")
        self.seconds = math.inf
        self.growth = 0

    def integer(self, name: str) -> int:
        return int(self.args[name])

    def number(self, name: str) -> float:
        return float(self.args[name])

    def grid(self, name: str) -> Array:
        """Load a grid that the job passed with harness.Save."""
        with Path(self.args[name]).open("rb") as file:
            width, height, kind = file.readline().decode().split()
            return np.fromfile(file, kind).reshape(int(height), int(width))

    def time(self, call: Callable[[], T]) -> T:
        """Time call, best of several, and return its last result.

        A peer may time several methods. The quickest is reported.
        """
        before = reset_peak()
        calls, rounds, spent = 1, 0, 0.0
        while True:
            start = time.perf_counter()
            for _ in range(calls - 1):
                call()  # Its result goes at once, as that of a call timed alone does.
            result = call()
            total = time.perf_counter() - start
            self.seconds = min(self.seconds, total / calls)
            rounds, spent = rounds + 1, spent + total
            enough = rounds >= self.integer("min_rounds")
            if spent >= self.number("min_time" if enough else "max_time"):
                self.growth = max(self.growth, peak() - before)
                return result
            if total < self.number("min_batch"):
                calls *= 2
            del result

    def time_quickest(self, calls: Sequence[Callable[[], T]]) -> T:
        """Try each of several methods, and time those that could be the quickest."""
        trials = [timeit.timeit(call, number=1) for call in calls]
        near = max(1.15 * min(trials), self.number("min_batch"))
        contenders = [c for c, t in zip(calls, trials, strict=True) if t <= near]
        return [self.time(call) for call in contenders][-1]


def peak() -> int:
    """Return the greatest resident memory in bytes, or 0 except on Linux."""
    if platform.system() != "Linux":
        return 0
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def reset_peak() -> int:
    if platform.system() == "Linux":
        Path("/proc/self/clear_refs").write_text("5")
    return peak()


def version(module: str) -> str:
    return getattr(sys.modules[module], "__version__", "") or metadata.version(module)


def serve(*functions: Callable[[Request], Array]) -> None:
    """Run the function that the harness names. Its result is the answer."""
    request = Request(sys.argv[1:])
    if "cv2" in sys.modules:
        sys.modules["cv2"].setNumThreads(request.threads)
    function = {f.__name__: f for f in functions}[request.args["function"]]
    answer = np.atleast_2d(function(request))
    with Path(request.args["answer"]).open("wb") as file:
        height, width = answer.shape
        file.write(f"{width} {height} {answer.dtype.name}\n".encode())
        answer.tofile(file)
    versions = {name: version(m) for m, name in LIBRARIES.items() if m in sys.modules}
    versions["Python"] = platform.python_version()
    report = {"seconds": request.seconds, "growth": request.growth}
    print(json.dumps({**report, "versions": versions}))
