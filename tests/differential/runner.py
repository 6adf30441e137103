"""Runs the `sprat` command: $SPRAT, or else build/sprat."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SPRAT = Path(os.environ.get("SPRAT", ROOT / "build" / "sprat")).resolve()

UNDER_WINE = SPRAT == ROOT / "tests/windows/sprat"
_NO_CROSS_TOOLS = "no cross compiler or QEMU for Windows is at hand"
needs_cross_tools = pytest.mark.skipif(UNDER_WINE, reason=_NO_CROSS_TOOLS)
posix_only = pytest.mark.skipif(UNDER_WINE, reason="Windows has nothing like it")

_TIMEOUT_SECONDS = 600


def port_name(terminal):
    """The name by which the command opens a pseudo-terminal as a serial port."""
    device = Path(os.ttyname(terminal))
    if not UNDER_WINE:
        return str(device)
    name = f"COM{100 + int(device.name)}"
    link = Path(os.environ["WINEPREFIX"], "dosdevices", name.lower())
    link.unlink(missing_ok=True)
    link.symlink_to(device)
    return name


class SpratFailure(AssertionError):
    def __init__(self, process):
        command = " ".join(process.args)
        super().__init__(f"{command}\nexit status {process.returncode}: {process.stderr}")
        self.status = process.returncode
        self.message = process.stderr


class Sprat:
    def __init__(self, folder):
        self.folder = Path(folder)

    def command(self, *arguments):
        """Runs any subcommand, and returns the finished process whatever its status."""
        process = subprocess.run(
            [str(word) for word in (SPRAT, *arguments)],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
        if UNDER_WINE and re.search("(gcc|qemu-[-\\w]+) is not installed", process.stderr):
            pytest.skip(_NO_CROSS_TOOLS)
        return process

    def save(self, model, name="model.tflite"):
        """The path of `model`, which is a Model, a file's bytes, or already a path."""
        if isinstance(model, str | Path):
            return Path(model)
        path = self.folder / name
        path.write_bytes(bytes(model))
        return path

    def run(self, model, *flags, inputs=None):
        """The outputs of `sprat run`. `inputs` are arrays or paths: by default a Model's own."""
        arguments = []
        for index, data in enumerate(model.feeds if inputs is None else inputs):
            path = data
            if not isinstance(data, str | Path):
                path = self.folder / f"input_{index}.npy"
                np.save(path, data)
            arguments += ["-i", path]
        results = self.folder / "outputs"
        shutil.rmtree(results, ignore_errors=True)
        process = self.command("run", self.save(model), *arguments, "-o", results, *flags)
        if process.returncode != 0:
            raise SpratFailure(process)
        count = len(list(results.glob("output_*.npy")))
        return [np.load(results / f"output_{index}.npy") for index in range(count)]

    def refusal(self, model, *flags, inputs=None):
        """The message of a run that must end with exit status 1."""
        try:
            self.run(model, *flags, inputs=inputs)
        except SpratFailure as failure:
            if failure.status != 1 or "Sanitizer" in failure.message:
                raise
            return failure.message
        raise AssertionError("sprat ran a model that it should have refused")
