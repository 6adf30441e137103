"""`sprat profile` from each of its sources, and `sprat fit`."""

import csv
import io
import json
import os
import select
import subprocess

import pytest

from cli.small_models import classifier, countdown, error_of, input_flags, json_of, output_of
from differential import SPRAT, port_name

M4 = ["--target", "cortex-m4"]
INTERPRETED = [*M4, "--interpreter"]
TICKS = [5000, 3000, 1000, 600, 400]


def board_log(ticks=TICKS, invocations=2, rate=0, version=1):
    """As a terminal program saves it: with time stamps, CRLF and the firmware's other output."""
    lines = [f"begin {version:x} {invocations:x} {rate:x}"]
    lines += [f"op 0 {op:x} {count:x}" for op, count in enumerate(ticks)]
    lines += [f"end {len(ticks):x} 0 {sum(ticks):x}"]
    return "".join(f"[0.{i}] sprat-profile {line}\r\nidle\r\n" for i, line in enumerate(lines))


def saved(path, text):
    path.write_text(text)
    return path


def cycles_of(profile):
    return [layer["cycles"] for layer in profile["layers"]]


def test_predicts_without_a_toolchain(sprat, monkeypatch):
    monkeypatch.setenv("PATH", "")
    flags = [*M4, "--clock", "80MHz", "--power", "12mW"]
    profile = json_of(sprat, "profile", classifier(), *flags)
    total = profile["total"]
    assert profile["source"] == "predicted"
    assert total["seconds"] == pytest.approx(total["cycles"] / 80e6, rel=1e-3)
    assert total["joules"] == pytest.approx(total["seconds"] * 0.012)
    assert total["inferences_per_second"] == pytest.approx(1 / total["seconds"])
    rows = list(
        csv.DictReader(io.StringIO(output_of(sprat, "profile", classifier(), *flags, "--csv")))
    )
    assert int(rows[-1]["predicted cycles"]) == total["cycles"]


def test_the_simplest_table_prices_operations(sprat, tmp_path):
    table = {
        "version": 1,
        "general": {"multiplies": 2, "adds": 1},
        "operators": {"ADD": {"calls": 7}},
    }
    costs = saved(tmp_path / "costs.json", json.dumps(table))
    profile = json_of(sprat, "profile", classifier(), "--target", "generic", "--costs", costs)
    counts = profile["layers"][0]["arithmetic"]
    assert cycles_of(profile)[0] == 2 * counts["multiplies"] + counts["adds"]
    assert cycles_of(profile)[2] == 7


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("{", "line 1"),
        ("{}", "needs at least"),
        ('{"version": 3, "general": {}}', '"version"'),
        ('{"version": 1, "general": {"mults": 1}}', '"general": "mults"'),
        ('{"version": 1, "general": {"adds": -1}}', "from 0"),
        ('{"version": 1, "general": {}, "kernels": []}', '"kernels": expected an object'),
    ],
)
def test_a_bad_table_is_refused(sprat, tmp_path, table, cause):
    costs = saved(tmp_path / "costs.json", table)
    message = error_of(sprat, "profile", sprat.save(classifier()), *M4, "--costs", costs)
    assert "costs.json" in message
    assert cause in message


@pytest.mark.parametrize("flags", [M4, INTERPRETED, [*M4, "--optimize", "ram"]])
def test_emulation_agrees_with_run(sprat, flags):
    model = classifier()
    flags = [*flags, *input_flags(sprat, model)]
    profile = json_of(sprat, "profile", model, *flags, "--emulate")
    run = json_of(sprat, "run", model, *flags)
    assert profile["total"]["instructions"] == run["instructions"]
    # Hooks move the code, and the cycle model starts afresh at each page of it.
    assert profile["total"]["cycles"] == pytest.approx(run["modelled_cycles"], rel=0.02)
    assert 0.7 < sum(cycles_of(profile)) / run["modelled_cycles"] < 1
    assert max(cycles_of(profile)) == cycles_of(profile)[0]


def test_a_loop_is_partial_unless_it_is_run(sprat):
    model = countdown()
    predicted = json_of(sprat, "profile", model, *M4)
    emulated = json_of(sprat, "profile", model, *M4, *input_flags(sprat, model), "--emulate")
    assert (predicted["partial"], emulated["partial"]) == (True, False)
    assert emulated["layers"][-1]["instructions"] % 50 == 0 < emulated["layers"][-1]["instructions"]


def test_reads_the_last_log_in_a_file(sprat, tmp_path):
    log = saved(tmp_path / "log", board_log([1] * 5) + board_log() + board_log()[:90])
    profile = json_of(sprat, "profile", classifier(), *INTERPRETED, "--log", log)
    assert profile["source"] == "measured"
    assert cycles_of(profile) == [count // 2 for count in TICKS]


def test_a_timers_ticks_give_time_and_with_a_clock_cycles(sprat, tmp_path):
    flags = [*INTERPRETED, "--log", saved(tmp_path / "log", board_log(rate=1_000_000))]
    total = json_of(sprat, "profile", classifier(), *flags)["total"]
    assert (total["ticks"], total["seconds"]) == (5000, pytest.approx(0.005))
    assert (
        json_of(sprat, "profile", classifier(), *flags, "--clock", "64MHz")["total"]["cycles"]
        == 320_000
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello\n", "no complete profile log"),
        (board_log().replace("op 0 2 3e8", "op 0 2 3e"), "garbled"),
        (board_log([0] * 5), "timer did not run"),
        (board_log(TICKS[:4]), "lacks operator 4"),
        (board_log([*TICKS, 9]), "times operator 5"),
        (board_log(version=2), "version 2"),
    ],
    ids=["none", "garbled", "no timer", "short", "long", "newer"],
)
def test_a_bad_log_is_refused(sprat, tmp_path, text, cause):
    log = saved(tmp_path / "log", text)
    assert cause in error_of(sprat, "profile", sprat.save(classifier()), *INTERPRETED, "--log", log)


def test_reads_a_serial_port(sprat):
    board, port = os.openpty()
    words = ["profile", sprat.save(classifier()), *INTERPRETED, "--log", port_name(port), "--json"]
    assert "no complete profile log" in error_of(sprat, *words, "--timeout", 0.2)
    with subprocess.Popen([SPRAT, *words], stdout=subprocess.PIPE) as process:
        # Like a board that has long been running: the listener joins in the middle of a log.
        text = board_log().replace("\r", "").encode()
        os.write(board, text[50:])
        while not select.select([process.stdout], [], [], 0.2)[0]:
            os.write(board, text)
        profile = json.load(process.stdout)
    os.close(board)
    os.close(port)
    assert profile["total"]["cycles"] == 5000


@pytest.mark.parametrize("target", ["cortex-m4", "generic"])
def test_a_table_fitted_to_a_slow_board_predicts_it(sprat, tmp_path, target):
    model = classifier()
    measured = [3 * cycles for cycles in cycles_of(json_of(sprat, "profile", model, *INTERPRETED))]
    flags = ["--target", target, "--interpreter"]
    log = saved(tmp_path / "log", board_log(measured, invocations=1))
    output_of(sprat, "fit", model, *flags, "--log", log, "-o", tmp_path / "costs.json")
    fitted = json_of(sprat, "profile", model, *flags, "--costs", tmp_path / "costs.json")
    assert sum(cycles_of(fitted)) == pytest.approx(sum(measured), rel=0.01)
    assert cycles_of(fitted)[1] == pytest.approx(measured[1], rel=0.01)
    assert "also an input" in error_of(
        sprat, "fit", sprat.save(model), *flags, "--log", log, "-o", log
    )


@pytest.mark.parametrize("target", ["cortex-m0plus", "cortex-m4", "cortex-m55"])
def test_the_built_in_tables_still_match_the_kernels(sprat, shared, target):
    """If this fails after a change to a kernel, refit them as docs/cost-tables.md says."""
    for case in ("mlperf/kws", "public/okay_nabu"):
        model = shared / "cases" / case / "model.tflite"
        predicted, emulated = (
            json_of(sprat, "profile", model, "--target", target, *flags)["total"]["cycles"]
            for flags in ([], ["--emulate"])
        )
        assert predicted == pytest.approx(emulated, rel=0.1), case
