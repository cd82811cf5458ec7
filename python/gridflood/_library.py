"""The one way into the Go library: loading it, and calling it by name."""

import builtins
import ctypes
import mmap
import os
import shutil
import struct
import sys
import tempfile
import threading
import warnings
from typing import Any

import numpy as np

_PATH = os.path.join(os.path.dirname(__file__), "libgridflood.so")

# The layout of `value` in cmd/libgridflood/value.go, and its kinds.
_VALUE = struct.Struct("32sqqd8sq3qqP")
_SCALAR = struct.Struct(f"32sqqd{_VALUE.size - 56}x")
_INTEGER, _NUMBER, _TEXT, _ARRAY, _FLAG = range(5)
_Reply = ctypes.c_char * (48 * _VALUE.size)
_INT64_MAX = 2**63 - 1
_INTEGERS = (int, np.integer, np.bool_)

#: The types that Go takes as they are, with their codes.
NATIVE = {
    np.dtype(code): code.encode()
    for code in ("b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8")
}

_lock = threading.RLock()
_library: ctypes.CDLL | None = None
_loads = 0  # by this process and those that it was forked from


def library() -> ctypes.CDLL:
    """Return this process's own library. A forked child gets another."""
    global _library, _loads
    with _lock:
        if _library is None:
            _check_addresses()
            loaded = _load_copy() if _loads else ctypes.CDLL(_PATH)
            loaded.gridflood_end.restype = None
            _library, _loads = loaded, _loads + 1
        return _library


def _check_addresses() -> None:
    """Refuse to start Go's runtime under a ulimit that it would die of."""
    if sys.platform == "win32":
        return
    try:
        for size, access in (1536 << 20, 0), (192 << 20, mmap.PROT_WRITE):
            mmap.mmap(-1, size, mmap.MAP_PRIVATE, access).close()
    except OSError as error:
        raise MemoryError(
            "gridflood needs 1.6 GB of addresses (ulimit -v) and 200 MB of data "
            "(ulimit -d) to start"
        ) from error


def is_current(loaded: object) -> bool:
    """Say whether a library is this process's own, and not one that it inherited."""
    return loaded is _library


def _load_copy() -> ctypes.CDLL:
    """Load the library as a new file, with a Go runtime of its own.

    The runtime that a child inherits has lost its threads, and would hang.
    """
    # Python's own memfd_create is missing from conda's builds.
    in_memory = getattr(ctypes.CDLL(None), "memfd_create", None)
    if sys.platform != "linux" or not in_memory or (fd := in_memory(b"go", 1)) < 0:
        with tempfile.TemporaryDirectory() as folder:
            return ctypes.CDLL(shutil.copy(_PATH, folder))
    with open(fd, "wb") as copy, open(_PATH, "rb") as file:
        shutil.copyfileobj(file, copy)
        copy.flush()
        # The loader knows a library by its path, so each copy needs another.
        return ctypes.CDLL(f"/proc/self/fd{'/' * _loads}{fd}")


def _forget_library() -> None:
    global _library
    _library = None
    _lock.release()


if sys.platform != "win32":
    os.register_at_fork(
        before=_lock.acquire,
        after_in_parent=_lock.release,
        after_in_child=_forget_library,
    )


def call(function: str, /, **arguments: object) -> dict[str, Any]:
    """Run a function of cmd/libgridflood, and return its results by name.

    An argument is None, a number, a string, bytes, or an array from `_arrays`.
    Go checks that each is of the kind that it needs.
    """
    values = [_SCALAR.pack(function.encode(), _INTEGER, 0, 0)]
    texts: list[bytes] = []
    for name, argument in arguments.items():
        if argument is not None:
            _pack(values, texts, name, argument)
    request, reply = b"".join(values), _Reply()
    go = _library or library()
    try:
        count = go.gridflood_start(request, len(values), reply)
        while count < 0:  # Python runs its signal handlers between the waits.
            count = go.gridflood_wait(reply)
        results = _unpack(reply, count)
    finally:
        go.gridflood_end(reply)
    if "exception" in results:
        error = getattr(builtins, results["exception"])
        if "errno" in results:
            raise error(results["errno"], results["message"])
        raise error(results["message"])
    if "warnings" in results:
        for line in results.pop("warnings").splitlines():
            warnings.warn(line, stacklevel=3)
    return results


def _pack(values: list[bytes], texts: list[bytes], name: str, x: object) -> None:
    """Add an argument to values. texts keeps alive what they point to."""
    key = name.encode()
    if isinstance(x, _INTEGERS):
        n = int(x)
        if not -_INT64_MAX <= n <= _INT64_MAX:
            n = _INT64_MAX if n > 0 else -_INT64_MAX
        values.append(_SCALAR.pack(key, _INTEGER, n, n))
    elif isinstance(x, np.ndarray):
        slices, rows, columns = ((1, 1, 1) + x.shape)[-3:]
        stride = x.strides[-2] // x.itemsize if rows > 1 else columns
        code, address = NATIVE.get(x.dtype), x.ctypes.data
        if code is None:
            raise TypeError(f"{name} cannot be an array of {x.dtype}")
        values.append(
            _VALUE.pack(
                key, _ARRAY, 0, 0, code, x.ndim, slices, rows, columns, stride, address
            )
        )
        if type(x) is not np.ndarray and (mask := getattr(x, "mask", None)) is not None:
            _pack(values, texts, f"{name}.mask", mask)
    elif isinstance(x, (float, np.floating)):
        values.append(_SCALAR.pack(key, _NUMBER, 0, x))
    elif isinstance(x, (str, bytes)):
        text = x.encode(errors="surrogateescape") if isinstance(x, str) else x
        texts.append(text)
        start = ctypes.c_void_p.from_buffer(ctypes.c_char_p(text)).value
        values.append(_VALUE.pack(key, _TEXT, len(text), 0, b"", 0, 0, 0, 0, 0, start))
    else:
        raise TypeError(f"{name} cannot be of type {type(x).__name__}")


def _unpack(reply: "ctypes.Array[ctypes.c_char]", count: int) -> dict[str, Any]:
    """Copy the results out of Go's memory."""
    results = {}
    for i in range(count):
        value = _VALUE.unpack_from(reply, i * _VALUE.size)
        kind = value[1]
        if kind <= _NUMBER:
            result = value[2 + kind]
        elif kind == _FLAG:
            result = bool(value[2])
        elif kind == _TEXT:
            result = ctypes.string_at(value[-1], value[2]).decode(errors="replace")
        else:
            result = np.empty(value[9 - value[5] : 9], value[4][:2].decode())
            ctypes.memmove(result.ctypes.data, value[-1], result.nbytes)
        results[value[0].rstrip(b"\0").decode()] = result
    return results
