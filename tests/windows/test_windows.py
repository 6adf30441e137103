"""What is particular to sprat.exe. `make test-windows` runs these, and most of the other tests."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cli.small_models import classifier, error_of, output_of
from differential import ROOT, SHARED, SPRAT, UNDER_WINE

pytestmark = pytest.mark.skipif(not UNDER_WINE, reason="the command is not sprat.exe")

DIGITS = ROOT / "examples/digits"
NATIVE = ROOT / "build/sprat"
CASES = ("mlperf/kws", "modern/transformer_int8", "field/kws_float")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_it_needs_no_library_but_those_of_windows():
    dump = ["x86_64-w64-mingw32-objdump", "-p", ROOT / "build/windows/sprat.exe"]
    lines = subprocess.check_output(dump, text=True).splitlines()
    assert {line.split()[-1] for line in lines if "DLL Name" in line} == {
        "KERNEL32.dll",
        "msvcrt.dll",
    }


def test_paths_with_drives_spaces_and_other_alphabets(sprat):
    folder = sprat.folder / "мои модели 模型 🐟"
    folder.mkdir()
    model = shutil.copy(DIGITS / "digits.tflite", folder / "ψηφία 1.tflite")
    np.savez(folder / "é=ü.npz", x=np.load(DIGITS / "seven.npy"), other=[0])
    flags = ["-i", windows_path(folder / "é=ü.npz") + ":x", "-o", windows_path(folder / "出力 a")]
    output_of(sprat, "run", windows_path(model), *flags)
    assert np.load(folder / "出力 a/output_0.npy").argmax() == 7
    assert "нет.tflite" in error_of(sprat, "inspect", windows_path(folder / "нет.tflite"))


def test_standard_input_and_output_are_binary(sprat):
    # In text, Ctrl-Z would end the model and CR LF would lose a byte.
    model = (DIGITS / "digits.tflite").read_bytes() + b"\r\n\x1a\r\n"
    assert b"\x1a" in model[:-5]
    words = ["inspect", "-", "--json"]
    got, expected = (subprocess.check_output([c, *words], input=model) for c in (SPRAT, NATIVE))
    assert got == expected


def commands():
    model, data = DIGITS / "digits.tflite", DIGITS / "seven.npy"
    for target in ("host", "cortex-m0plus", "cortex-m4", "cortex-m55", "rv32imc", "xtensa"):
        yield "compile", model, "--target", target, "--self-test"
    yield "compile", model, "--board", "stm32l4r5", "--interpreter"
    for kind in ("arduino", "zephyr", "esp-idf"):
        yield "export", kind, model, "--board", "esp32c3"
    yield "record", model, "-i", data
    yield "report", model, "--board", "rp2040"
    yield "compress", model, "--bits", "4"
    for case in CASES if SHARED.is_dir() else ():
        yield "compile", SHARED / "cases" / case / "model.tflite", "--board", "stm32l4r5"


@pytest.mark.parametrize("words", list(commands()), ids=lambda w: " ".join(Path(p).name for p in w))
def test_files_are_the_same_as_from_linux(tmp_path, words):
    for name, command in (("windows", SPRAT), ("linux", NATIVE)):
        (tmp_path / name).mkdir()
        subprocess.run([command, *words, "-o", "out"], cwd=tmp_path / name, check=True)
    expected = files_in(tmp_path / "linux")
    assert expected
    assert files_in(tmp_path / "windows") == expected


@pytest.fixture
def tools(tmp_path, monkeypatch):
    folder = tmp_path / "Program Files (инструменты)"
    folder.mkdir()
    source, compiler = Path(__file__).with_name("stand_in_tool.c"), folder / "arm-none-eabi-gcc.exe"
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", source, "-o", compiler], check=True)
    shutil.copy(compiler, folder / "arm-none-eabi-ar.exe")
    monkeypatch.setenv("WINEPATH", windows_path(folder))
    monkeypatch.setenv("SPRAT_CACHE_DIR", windows_path(tmp_path / "cache"))


@pytest.mark.usefixtures("tools")
def test_a_tool_gets_its_arguments_whole_and_its_failure_is_shown(sprat, monkeypatch):
    flags = ['-DA="b"', "-IC:\\sdk\\", '-DC=\\"d\\\\"', "-DE=%PATH%&^"]
    words = [
        "compile",
        sprat.save(classifier()),
        "--target",
        "cortex-m4",
        "--name",
        "m",
        "-o",
        sprat.folder / "out",
    ]
    output_of(sprat, *words, "--library-flags=" + " ".join(flags))
    assert (sprat.folder / "out/libm.a").read_text().splitlines()[:4] == flags
    assert files_in(sprat.folder / "cache")
    monkeypatch.setenv("STAND_IN", "broken")
    assert "broken in locale C" in error_of(sprat, *words, "--library")


def test_a_missing_tool_comes_with_advice_for_windows():
    words = [SPRAT, "run", DIGITS / "digits.tflite", "--random", "--target"]
    for target, advice in (("cortex-m4", "winget install"), ("rv32imc", "under WSL")):
        process = subprocess.run([*words, target], capture_output=True, text=True, check=False)
        assert advice in process.stderr
