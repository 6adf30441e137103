"""The self-test, and `--port` through the agent. The board is QEMU, behind its UART."""

import json
import os
import pty
import re
import select
import subprocess
import threading
import tty
from contextlib import closing

import numpy as np
import pytest

from cli.small_models import error_of, float_network, json_of
from differential import ROOT, Model, Sprat, port_name
from firmware.building import (
    DIGITS,
    KNOCK,
    emulator_command,
    generate,
    link_firmware,
    self_test_main,
    sources_in,
)
from firmware.commands import attempt, call

TARGET = "cortex-m4"
SEVEN = ["-i", DIGITS.with_name("seven.npy")]
END = b"\xc0"

AGENT_MAIN = """#include "net/net.h"
static volatile uint32_t* const kUart = (volatile uint32_t*)0x40004000;  // Data, state, control.
static int ReadByte(void) { while (!(kUart[1] & 2)) {} return kUart[0] & 255; }
static void WriteByte(uint8_t byte) { while (kUart[1] & 1) {} kUart[0] = byte; }
static uint32_t Ticks(void) { static uint32_t now; return now += 1000; }
int main(void) {
  static _Alignas(16) uint8_t arena[NET_ARENA_BYTES];
  kUart[4] = 16;
  kUart[2] = 3;
  (void)kUart[0];  // Only a read makes QEMU look for bytes that came before the UART was on.
  for (const char* c = "booting\\n"; *c; ++c) WriteByte(*c);
  net_serve(arena, ReadByte, WriteByte, Ticks, 0);
}
"""


def self_test(sprat, folder):
    main = self_test_main(sprat.folder, "net")
    image = link_firmware(sprat.folder, TARGET, "-O2", main, *sources_in(folder))
    return attempt(*emulator_command(TARGET, image))


def test_the_self_tests_log_is_read_by_profile_and_fit(sprat):
    run = self_test(sprat, generate(sprat, DIGITS, "net", "--self-test", target=TARGET))
    assert run.returncode == 0, run.stdout
    (sprat.folder / "log.txt").write_text(run.stdout)
    flags = ["--target", TARGET, "--log", sprat.folder / "log.txt"]
    layers = json_of(sprat, "profile", DIGITS, *flags)["layers"]
    assert all((layer["cycles"] >= 1000) == bool(layer["kernel"]) for layer in layers)
    assert sprat.command("fit", DIGITS, *flags, "-o", sprat.folder / "costs.json").returncode == 0


@pytest.mark.parametrize("make", [lambda: DIGITS, float_network], ids=["int8", "float"])
def test_the_self_test_passes_until_the_weights_are_damaged(sprat, make):
    folder = generate(sprat, make(), "net", "--self-test", target=TARGET)
    assert "sprat-self-test net passed" in self_test(sprat, folder).stdout
    code, weights = (folder / "net.cc").read_text().split("\n// ==== The weights")
    (folder / "net.cc").write_text(code + re.sub(r"0x\w{8},\n", "0x3f123456,\n", weights, count=40))
    run = self_test(sprat, folder)
    assert run.returncode == 1
    assert "net FAILED: the host has other values in output 0" in run.stdout


def test_an_interpreted_model_with_state_has_a_self_test_too(sprat):
    folder = generate(sprat, KNOCK, "net", "--self-test", "--interpreter", target="generic")
    sources = [self_test_main(sprat.folder, "net"), ROOT / "boards/hosted/board.c"]
    call("gcc", f"-I{ROOT}", *sources, *sources_in(folder), "-fno-rtti", cwd=sprat.folder)
    assert re.search("net passed.*sprat-profile end", call(sprat.folder / "a.out"), re.DOTALL)


def link_agent(sprat, model):
    folder = generate(sprat, model, "net", "--agent", target=TARGET)
    (sprat.folder / "main.c").write_text(AGENT_MAIN)
    return link_firmware(sprat.folder, TARGET, "-O2", "main.c", *sources_in(folder))


@pytest.fixture(scope="module")
def agent_image(tmp_path_factory):
    return link_agent(Sprat(tmp_path_factory.mktemp("agent")), DIGITS)


class Wire:
    """Joins a pseudo-terminal to the emulated UART. `to_board` and `to_host` may change bytes."""

    def __init__(self, image):
        self.image = image
        self.to_board = self.to_host = lambda data: data
        self.host, self.terminal = pty.openpty()
        tty.setraw(self.terminal)
        self.flags = ["--port", port_name(self.terminal)]
        self.board = None
        self.open = True
        self.reset()
        self.thread = threading.Thread(target=self.carry)
        self.thread.start()

    def power_off(self):
        if self.board:
            with self.board:
                self.board.kill()

    def reset(self):
        self.power_off()
        command = [*map(str, emulator_command(TARGET, self.image)), "-serial", "stdio"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.board = subprocess.Popen(command, bufsize=0, **pipes)

    def carry(self):
        while self.open:
            ready, _, _ = select.select([self.host, self.board.stdout], [], [], 0.05)
            if self.host in ready:
                data = self.to_board(os.read(self.host, 4096))
                self.board.stdin.write(data)
            elif ready:
                os.write(self.host, self.to_host(self.board.stdout.read(4096)))

    def at_the_invocation(self, action):
        """Replaces the host's first frame with inputs by `action(frame)`."""
        self.to_board = lambda data: action(data) if data.startswith(END + b"\x04") else data

    def close(self):
        self.open = False
        self.thread.join()
        self.power_off()
        os.close(self.host)
        os.close(self.terminal)


@pytest.fixture
def wire(agent_image):
    wire = Wire(agent_image)
    yield wire
    wire.close()


def test_run_eval_and_profile_give_the_hosts_results_from_the_board(sprat, wire):
    # Every byte, so also those that frames escape.
    inputs = [np.arange(-128, 128, dtype=np.int8).reshape(4, 1, 8, 8, 1)]
    np.testing.assert_array_equal(
        sprat.run(DIGITS, *wire.flags, inputs=inputs), sprat.run(DIGITS, inputs=inputs)
    )
    run = json_of(sprat, "run", DIGITS, *SEVEN, *wire.flags)
    assert (run["target"], run["mode"], run["measured_cycles"]) == (TARGET, "compiled", 1000)

    with np.load(DIGITS.with_name("test_set.npz")) as data:
        np.savez(sprat.folder / "some.npz", **{name: data[name][:20] for name in data})
    here = json_of(sprat, "eval", DIGITS, sprat.folder / "some.npz")
    invocations = []
    wire.at_the_invocation(lambda frame: invocations.append(frame) or frame)
    assert json_of(sprat, "eval", DIGITS, sprat.folder / "some.npz", *wire.flags) == here
    assert len(invocations) == 20

    profile = json_of(sprat, "profile", DIGITS, "--target", TARGET, *wire.flags)
    assert profile["source"] == "measured"
    assert all((layer["cycles"] >= 1000) == bool(layer["kernel"]) for layer in profile["layers"])
    other = error_of(sprat, "profile", DIGITS, "--target", "cortex-m7", *wire.flags)
    assert "another build of this model: compiled for cortex-m4" in other


def test_an_output_of_varying_length_comes_with_its_length(sprat):
    m = Model()
    masks = np.array([[0, 1, 0, 1, 0], [0] * 5, [1, 1, 0, 0, 1]], bool)
    m.op("WHERE", [m.input(masks[0])], [m.output([1, 1], "int64", shape_signature=[-1, 1])])
    with closing(Wire(link_agent(sprat, m))) as wire:
        (places,) = sprat.run(m, *wire.flags, inputs=[masks])
    assert places.squeeze().tolist() == [[1, 3, 0], [0, 0, 0], [0, 1, 4]]
    assert np.load(sprat.folder / "outputs/lengths_0.npy").tolist() == [2, 0, 3]


def test_another_models_firmware_is_refused_by_its_hash(sprat, wire, agent_image):
    (theirs,) = re.findall(r'NET_HASH "(\w+)"', (agent_image.parent / "net/net.h").read_text())
    message = error_of(sprat, "run", KNOCK, "--random", *wire.flags)
    assert f"another model: its hash is {theirs}" in message


def flipped(data):
    return bytes(byte if byte == END[0] else byte ^ 1 for byte in data)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("noise to the board", "a frame to the board was damaged"),
        ("noise to the host", "a frame from the board was damaged"),
        ("lost bytes", "a frame to the board was damaged"),
        ("reset", "the board was reset"),
        ("crash", "the board stopped answering"),
    ],
)
def test_a_fault_is_named_and_the_next_run_works(sprat, wire, fault, message):
    def strike(frame):
        if fault == "noise to the host":
            wire.to_host = flipped
        elif fault == "reset":
            wire.reset()
        changed = {
            "noise to the board": frame[:9] + flipped(frame[9:10]) + frame[10:],
            "lost bytes": frame[:9] + frame[20:],
            "crash": frame[:9],
        }
        return changed.get(fault, frame)

    expected = json_of(sprat, "run", DIGITS, *SEVEN, *wire.flags)
    wire.at_the_invocation(strike)
    patience = ["--timeout", 2] if fault == "crash" else []
    assert message in error_of(sprat, "run", DIGITS, *SEVEN, *wire.flags, *patience)
    wire.to_board = wire.to_host = lambda data: data
    assert (
        json.loads(sprat.command("run", DIGITS, *SEVEN, *wire.flags, "--json").stdout) == expected
    )


def test_a_board_without_the_agent_is_given_up(sprat, wire):
    json_of(sprat, "run", DIGITS, *SEVEN, *wire.flags)
    flags = [DIGITS, *SEVEN, *wire.flags, "--timeout", 1]
    wire.to_host = lambda data: b""
    assert "the board sent nothing in 1 s" in error_of(sprat, "run", *flags)
    wire.to_board = lambda data: os.write(wire.host, b"hello\n") and b""
    assert "bytes but no answer" in error_of(sprat, "run", *flags)
