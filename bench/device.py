"""What a model costs on an emulated core."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Build:
    target: str
    flags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.target, *self.flags))


@dataclass
class Cost:
    cycles: int  # Modelled.
    instructions: int
    ram: int
    stack: int
    flash: int


def measure_device(sprat: Path, case: Path, build: Build) -> Cost:
    """`case` is a folder with model.tflite and input_N.npy."""
    inputs = [word for path in sorted(case.glob("input_*.npy")) for word in ("-i", str(path))]
    command = [str(sprat), "run", str(case / "model.tflite"), *inputs, "--json"]
    report = json.loads(subprocess.check_output([*command, "--target", build.target, *build.flags]))
    keys = ("modelled_cycles", "instructions", "ram_bytes", "stack_bytes", "flash_bytes")
    return Cost(*(report[key] for key in keys))
