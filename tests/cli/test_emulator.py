"""`sprat run --target`: the firmware, its figures, and how it ends."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from cli.small_models import classifier, countdown, input_flags, json_of
from differential import SPRAT, Model, needs_cross_tools

pytestmark = needs_cross_tools

CORES = [f"cortex-m{number}" for number in (0, "0plus", 3, 4, 7, 33, 55, 85)]
ENDLESS = ["--target", "cortex-m4", "--max-loop-iterations", 2**31 - 1]


@pytest.mark.parametrize("target", [*CORES, "rv32imc", "rv32imc-zb", "generic"])
def test_every_target_gives_the_hosts_bytes(sprat, target):
    model = classifier()
    inputs = [np.stack([model.feeds[0], ~model.feeds[0]])]
    expected = sprat.run(model, inputs=inputs)
    np.testing.assert_array_equal(sprat.run(model, "--target", target, inputs=inputs), expected)


@pytest.mark.parametrize("target", ["cortex-m4", "rv32imc"])
def test_the_arena_that_the_host_computes_is_exact_on_the_target(sprat, target):
    model = classifier()
    need = json_of(sprat, "inspect", model, "--target", target)["memory"][0]["arena_bytes"]
    flags = ["--target", target, "--arena"]
    np.testing.assert_array_equal(sprat.run(model, *flags, need), sprat.run(model))
    message = sprat.refusal(model, *flags, need - 1)
    assert f"on {target}, the model did not load" in message
    assert "arena" in message


def test_scratch_regions_take_activations_from_the_arena(sprat):
    model = classifier()
    flags = [*input_flags(sprat, model), "--target", "cortex-m4"]
    whole = json_of(sprat, "run", model, *flags)
    split = json_of(sprat, "run", model, *flags, "--scratch-region", 600)
    assert split["outputs"] == whole["outputs"]
    assert split["arena_bytes"] < whole["arena_bytes"]


def test_figures_agree_with_each_other(sprat):
    model = classifier()
    flags = ["--target", "cortex-m4"]
    run = json_of(sprat, "run", model, *input_flags(sprat, model), *flags, "--top", 1000)
    assert sum(f["instructions"] for f in run["functions"]) == run["instructions"]
    assert sum(f["modelled_cycles"] for f in run["functions"]) == run["modelled_cycles"]
    assert 0 < run["stack_bytes"] < 2048
    check = json_of(sprat, "check", model, *flags, "--flash", "1M")
    assert check["flash_bytes"] == run["flash_bytes"]
    assert check["memory"][0]["ram_bytes"] == run["ram_bytes"]


def test_a_failed_invocation_is_named(sprat):
    m = Model()
    indices = m.input([[1], [7]], sequence=True)
    m.op("GATHER", [m.constant([1.0, 2.0]), indices], [m.output((1,), "float32")])
    assert "invocation 1 failed" in sprat.refusal(m, "--target", "cortex-m4")


def test_a_missing_tool_names_its_package(sprat, tmp_path, monkeypatch):
    tools = tmp_path / "tools"
    tools.mkdir()
    emulator = shutil.which("qemu-system-arm")
    monkeypatch.setenv("PATH", str(tools))
    assert "install qemu-system-misc" in sprat.refusal(classifier(), "--target", "rv32imc")
    (tools / "qemu-system-arm").symlink_to(emulator)
    assert "install gcc-arm-none-eabi" in sprat.refusal(classifier(), "--target", "cortex-m4")


def test_a_run_that_takes_too_long_is_stopped(sprat):
    message = sprat.refusal(countdown(), *ENDLESS, "--timeout", 0.5, inputs=[np.int32(2**31 - 2)])
    assert "was stopped after 0.5 s" in message


def wait_for(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.02)
    raise AssertionError("waited in vain")


def command_of(process_id):
    try:
        return Path(f"/proc/{process_id}/cmdline").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_no_process(sprat, tmp_path, number):
    np.save(tmp_path / "count.npy", np.int32(2**31 - 2))
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    words = [SPRAT, "run", sprat.save(countdown()), "-i", tmp_path / "count.npy", *ENDLESS]
    with subprocess.Popen(map(str, words), env=os.environ | {"TMPDIR": str(scratch)}) as process:
        try:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            (emulator,) = wait_for(
                lambda: [c for c in children.read_text().split() if "-kernel" in command_of(c)]
            )
        finally:
            process.send_signal(number)
    assert process.returncode == -number
    wait_for(lambda: command_of(emulator) == "")
    if number != signal.SIGKILL:
        assert list(scratch.iterdir()) == []
