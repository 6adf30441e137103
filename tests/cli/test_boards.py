"""`--board` and `sprat boards`: the files, the verdict, and the emulator's waits."""

import json

import numpy as np
import pytest

from cli.small_models import classifier, error_of, input_flags, json_of, output_of
from differential import ROOT, UNDER_WINE, Model

VERSION_1 = ROOT / "tests/data/board_1.json"


def board_file(sprat, flash=None, **members):
    """A copy of the sample, with other members. None removes one."""
    board = json.loads(VERSION_1.read_text())
    board["flash"] = {k: v for k, v in (board["flash"] | (flash or {})).items() if v is not None}
    path = sprat.folder / "my board.json"
    path.write_text(json.dumps({k: v for k, v in (board | members).items() if v is not None}))
    return path


def shown(sprat, *board):
    return json.loads(sprat.command("boards", *board, "--json").stdout)


def test_every_board_is_listed_with_its_sources_and_can_be_copied(sprat):
    boards = shown(sprat)
    assert set(boards) == {path.stem for path in (ROOT / "targets/boards").iterdir()}
    table = sprat.command("boards").stdout
    for name, board in boards.items():
        assert name in table
        assert board["sources"]
        (sprat.folder / "copy.json").write_text(json.dumps(board))
        assert shown(sprat, sprat.folder / "copy.json") == board


def test_a_file_of_version_1_is_read_whole(sprat):
    assert shown(sprat, VERSION_1) == json.loads(VERSION_1.read_text())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, '"version" is 2'),
        ({"core": "cortex-m5"}, '"core" must be one of cortex-m'),
        ({"clock_hz": 80}, '"clock_hz" must be a whole number from 10000'),
        ({"ram_bytes": "128k"}, '"ram_bytes" must be a whole number'),
        ({"flash_bytes": None}, '"flash_bytes" is missing'),
        ({"flash": {"wait": 3}}, '"flash.wait" is unknown'),
        ({"flash": {"read_bytes": 6}}, '"flash.read_bytes" must be a power of two'),
        ({"flash": {"data_cache": {"bytes": 100, "ways": 2}}}, '"flash.data_cache.bytes" must be'),
        ({"flash": {"cache": {"bytes": 64, "ways": 2}}}, '"flash.cache" holds code and data'),
    ],
)
def test_a_bad_file_is_refused_by_its_member(sprat, change, message):
    path = board_file(sprat, **change)
    error = error_of(sprat, "inspect", sprat.save(classifier()), "--board", path)
    assert path.name in error
    assert message in error


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--target or --board is required"),
        (["--board", "pico"], "unknown board 'pico'"),
        (["--board", "rp2040", "--target", "cortex-m4"], "not both"),
    ],
)
def test_bad_usage(sprat, flags, message):
    assert message in error_of(sprat, "check", sprat.save(classifier()), *flags, status=2)


def test_check_gives_the_fit_and_the_time_with_no_other_flag(sprat):
    check = json_of(sprat, "check", classifier(), "--board", "rp2040")
    assert (check["board"], check["target"]) == ("rp2040", "cortex-m0plus")
    assert check["flash_limit"] == 2 << 20
    assert UNDER_WINE or 0 < check["flash_bytes"] < check["flash_limit"]
    assert check["predicted_seconds"] == pytest.approx(check["predicted_cycles"] / 125e6)
    assert "an inference" in output_of(sprat, "check", classifier(), "--board", "rp2040")


def test_only_a_board_with_ample_flash_passes_without_a_compiler(sprat, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (warning,) = json_of(sprat, "check", classifier(), "--board", "rp2040")["warnings"]
    assert "estimated to fit" in warning
    tight = ["--board", board_file(sprat, flash_bytes=65536)]
    assert "is unknown" in output_of(sprat, "check", classifier(), *tight, status=1)


def test_a_model_that_does_not_fit_fails_the_check_and_warns_when_compiled(sprat):
    m = Model()
    m.op("NEG", [m.input(np.zeros(2000, np.float32))], [m.output((2000,), "float32")])
    small = ["--board", board_file(sprat, ram_bytes=4096)]
    (blocker,) = json_of(sprat, "check", m, *small, status=1)["blockers"]
    assert "over the limit of 4,096" in blocker
    assert json_of(sprat, "check", m, *small, "--ram", "64k")["ok"]
    run = sprat.command("compile", sprat.save(m), *small, "-o", sprat.folder / "out")
    assert "my_board has 4096 bytes of RAM" in run.stderr


def test_waits_follow_the_flash_and_its_caches(sprat):
    model = classifier()

    def run(**flash):
        flags = [*input_flags(sprat, model), "--board", board_file(sprat, flash), "--interpreter"]
        return json_of(sprat, "run", model, *flags)

    huge = {"bytes": 1 << 20, "ways": 4}
    instant, small = run(wait_cycles=0), run()
    large, none = run(code_cache=huge, data_cache=huge), run(code_cache=None, data_cache=None)
    assert instant["waits"]["code"] == instant["waits"]["data"] == 0
    for kind in ("code", "data"):
        assert 0 < large["waits"][kind] < small["waits"][kind] < none["waits"][kind]
    # With room for everything, each 8 bytes are read once at most.
    assert large["waits"]["code"] + large["waits"]["data"] <= large["flash_bytes"] / 8 * 4
    waited = small["waits"]["code"] + small["waits"]["data"]
    assert small["modelled_cycles"] == instant["modelled_cycles"] + waited
    assert small["seconds"] == pytest.approx(small["modelled_cycles"] / 80e6)


def test_the_profile_and_the_report_give_each_layers_waits(sprat):
    flags = ["--board", "stm32l4r5", "--emulate"]
    profile = json_of(sprat, "profile", classifier(), *flags)
    assert profile["clock_hz"] == 120e6
    assert profile["layers"][0]["waits"]["data"] > 0
    for kind, total in profile["total"]["waits"].items():
        parts = [*profile["layers"], profile["between_layers"]]
        assert sum(part["waits"][kind] for part in parts) == total
    assert "data waits" in output_of(sprat, "profile", classifier(), *flags)
    assert json_of(sprat, "report", classifier(), *flags)["profile"] == profile
