"""Builds cmd/libgridflood into the wheel.

The environment may set GRIDFLOOD_VERSION, and GRIDFLOOD_PLATFORM for the wheel's
platform tag. scripts/release sets both.
"""

import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VERSION = os.environ.get("GRIDFLOOD_VERSION", "0.0.0.dev0")
PACKAGE = "./cmd/libgridflood"


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg, misc, unused-ignore]
    """Compiles the library. It uses nothing of Python's, so one serves all."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.check_tools()
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.scratch.name)
        if version == "editable":
            library = Path(self.root, "python", "gridflood", "libgridflood.so")
        else:
            library = folder / "libgridflood.so"
            build_data["force_include"][str(library)] = f"gridflood/{library.name}"
            build_data["extra_metadata"] = self.licences()
        flags = ["-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s"]
        self.go("build", *flags, "-o", str(library), PACKAGE)

        native = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = "py3-none-" + os.environ.get("GRIDFLOOD_PLATFORM", native)
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], path: str) -> None:
        self.scratch.cleanup()

    def check_tools(self) -> None:
        if not shutil.which("go"):
            missing = "Go 1.26 or later, and there is no `go` on the PATH"
        elif not shutil.which(compiler := shlex.split(self.go("env", "CC"))[0]):
            missing = f"a C compiler, and there is no `{compiler}`; CC can name another"
        else:
            return
        raise SystemExit(f"Building gridflood needs {missing}. A wheel needs no tools.")

    def licences(self) -> dict[str, str]:
        """Return the licences that ask to go with the code in the library."""
        form = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
        modules = self.go("list", "-deps", "-f", form, PACKAGE).splitlines()
        found = {}
        for line in filter(None, [*modules, f"go {self.go('env', 'GOROOT')}"]):
            module, folder = line.split(" ", 1)
            for file in [*Path(folder).glob("LICENSE*"), *Path(folder).glob("NOTICE*")]:
                found[str(file)] = f"licenses/{module}/{file.name}"
        return found

    def go(self, *words: str) -> str:
        environment = {**os.environ, "CGO_ENABLED": "1"}
        output = subprocess.check_output(["go", *words], cwd=self.root, env=environment)
        return os.fsdecode(output).strip()
