"""Runs clang-tidy on the given C and C++ files, or on all that git tracks."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
# Configured with SPRAT_UNITY. A folder takes little longer than one file's standard headers do.
UNITED = BUILD / "tidy"


def units_of(build: Path) -> dict[Path, Path]:
    """For each source that the build compiles, the file that the compiler is given."""
    units: dict[Path, Path] = {}
    for command in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(command["file"]).resolve()
        is_united = unit.parent.name == "Unity"
        sources = re.findall('#include "(.*)"', unit.read_text()) if is_united else [unit]
        units |= {Path(source).resolve(): unit for source in sources}
    return units


def outside_flags(file: Path) -> list[str]:
    """For a file that only a firmware, fuzzing or Windows build compiles."""
    if file.is_relative_to(ROOT / "os/windows"):
        compiler = ["x86_64-w64-mingw32-g++-posix", "-print-file-name=include/c++"]
        library = subprocess.check_output(compiler, text=True).strip()
        headers = [f"-isystem{library}/{part}" for part in ("", "x86_64-w64-mingw32", "backward")]
        macros = ["-DNOMINMAX", '-DSPRAT_DO_IN=""']
        return ["--", "--target=x86_64-w64-mingw32", "-std=c++20", f"-I{ROOT}", *headers, *macros]
    folders = [ROOT, ROOT / "runtime", ROOT / "compat", ROOT / "boards", file.parent]
    folders += sorted((BUILD / "lint").glob("*"))
    standard = "-std=c++20" if file.is_relative_to(ROOT / "tests") else "-std=c++17"
    standard = "-std=c11" if file.suffix == ".c" else standard
    return ["--", standard, *(f"-I{folder}" for folder in folders)]


def generate_headers() -> None:
    """Examples and board files include a compiled model's header."""
    for line in (ROOT / "scripts/lint_models.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            name, model, *flags = line.split()
            command = ["compile", model, "--target", "host", "--name", name, *flags]
            subprocess.run(
                [BUILD / "sprat", *command, "-o", BUILD / "lint" / name],
                cwd=ROOT,
                check=True,
                stdout=subprocess.DEVNULL,
            )


def main() -> int:
    tracked = subprocess.check_output(
        ["git", "ls-files", "*.c", "*.cc", "*.cpp"], cwd=ROOT, text=True
    )
    files = [(ROOT / name).resolve() for name in sys.argv[1:] or tracked.splitlines()]
    build = BUILD if sys.argv[1:] else UNITED
    units = units_of(build)
    built = set(units.values())
    generate_headers()

    def passes(unit: Path) -> bool:
        # CMake leaves out the flag for GCC's default standard, and Clang's is older.
        default = ["--extra-arg-before=-std=gnu++17"] if unit.suffix != ".c" else []
        flags = [*default, "-p", str(build)] if unit in built else outside_flags(unit)
        run = subprocess.run(
            ["clang-tidy", "--quiet", unit, *flags], capture_output=True, text=True
        )
        if run.returncode:
            print(run.stdout or run.stderr, flush=True)
        return run.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, sorted({units.get(f, f) for f in files}))).count(False)
    print(f"clang-tidy: {len(files)} files, {failures} units with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
