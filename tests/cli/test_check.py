"""`sprat check`."""

import pytest

from cli.small_models import classifier, json_of, output_of, subtraction, unrunnable
from differential import UNDER_WINE, needs_cross_tools

M4 = ["--target", "cortex-m4"]


@pytest.mark.parametrize("mode", [[], ["--interpreter"]])
def test_the_ram_limit_is_exact(sprat, mode):
    model = classifier()
    need = json_of(sprat, "check", model, *M4, *mode)["memory"][len(mode)]["ram_bytes"]
    assert "Passes" in output_of(sprat, "check", model, *M4, *mode, "--ram", hex(need))
    text = output_of(sprat, "check", model, *M4, *mode, "--ram", need - 1, status=1)
    assert "1 over the limit" in text
    assert ("fits if compiled" in text) or not mode


@needs_cross_tools
def test_the_flash_limit_counts_code(sprat):
    model = classifier()
    result = json_of(sprat, "check", model, *M4, "--flash", "256KB")
    flash, constants = result["flash_bytes"], result["memory"][0]["constant_bytes"]
    assert flash > constants
    assert "1 over the limit" in output_of(
        sprat, "check", model, *M4, "--flash", flash - 1, status=1
    )


def test_a_flash_limit_that_cannot_be_measured_fails(sprat, monkeypatch):
    monkeypatch.setenv("PATH", "")
    advice = "winget install Arm." if UNDER_WINE else "apt-get install gcc-arm-none-eabi"
    assert advice in output_of(sprat, "check", classifier(), *M4, "--flash", "1M", status=1)


def test_lists_every_blocker_at_once(sprat):
    first, second = json_of(sprat, "check", unrunnable(), *M4, status=1)["blockers"]
    assert "Mystery" in first
    assert "SKIP_GRAM" in second
    ram, flash = json_of(sprat, "check", classifier(), *M4, "--ram", 64, "--flash", 64, status=1)[
        "blockers"
    ]
    assert "RAM" in ram
    assert "flash" in flash


def test_names_the_layers_on_reference_kernels(sprat):
    assert json_of(sprat, "check", classifier(), *M4)["slow_layers"] == []
    slow = json_of(sprat, "check", classifier(), *M4, "--reference")["slow_layers"]
    assert [layer["layer"] for layer in slow] == ["0", "1", "4"]


def test_warns_of_floats_without_a_unit(sprat):
    assert json_of(sprat, "check", subtraction(), *M4)["warnings"] == []
    (warning,) = json_of(sprat, "check", subtraction(), "--target", "cortex-m0plus")["warnings"]
    assert "in software" in warning


def test_a_message_of_several_lines_keeps_them(sprat):
    text = output_of(sprat, "check", classifier(), "-t", "cortex-m4", "--ram-limit", 64, status=1)
    assert "\\x0a" not in text
    assert len(text[text.index("blocker") :].split("\n\n")[0].splitlines()) > 1
