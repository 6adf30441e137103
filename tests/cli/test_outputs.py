"""No command loses a user's data: not an input, and not what an output was before."""

import resource
import subprocess
import zipfile

import numpy as np
import pytest

from cli.sample_files import hex_list, identity, with_zip
from cli.small_models import classifier, error_of, json_of, output_of, subtraction
from differential import SPRAT, UNDER_WINE, posix_only

TARGET = ["--target", "cortex-m4"]


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_source(model):
    return f"const unsigned char m[] = {{{hex_list(bytes(model))}}};".encode()


def test_generated_code_spares_the_source_that_holds_the_model(sprat, tmp_path):
    source = sprat.save(as_source(subtraction()), "model.cc")
    assert "also an input" in error_of(sprat, "compile", source, *TARGET, "-o", tmp_path)
    assert "only a .tflite" in error_of(
        sprat, "params", source, "--set", "a=1", "--in-place", status=2
    )
    assert contents_of(tmp_path) == {source: as_source(subtraction())}


def test_a_result_spares_the_input(sprat, tmp_path):
    path = tmp_path / "output_0.npy"
    np.save(path, np.float64([1, 2]))
    model = sprat.save(identity((2,)))
    assert "also an input" in error_of(sprat, "run", model, "-i", path, "-o", tmp_path)
    assert np.load(path).dtype == np.float64


@pytest.mark.parametrize("command", [["params", "--set", "a=1"], ["compress", "--bits", 2]])
def test_an_edit_keeps_the_appended_archive(sprat, tmp_path, command):
    members = {"labels.txt": b"a\nb\nc\nd\ne", "notes": b"kept"}
    edited = tmp_path / "edited.tflite"
    output_of(sprat, command[0], with_zip(classifier(), members), *command[1:], "-o", edited)
    with zipfile.ZipFile(edited) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == members
    assert json_of(sprat, "run", edited, "--random")["outputs"][0]["top_labels"][0] in "abcde"


def test_the_appended_archive_takes_no_flash(sprat, tmp_path):
    flags = [*TARGET, "--interpreter", "-o", tmp_path / "out"]
    written = json_of(sprat, "compile", with_zip(subtraction(), {"labels.txt": "a"}), *flags)
    assert written["constant_bytes"] == len(bytes(subtraction()))


@posix_only
def test_an_edit_in_place_keeps_the_permissions(sprat):
    path = sprat.save(subtraction())
    path.chmod(0o600)
    output_of(sprat, "params", path, "--set", "a=1", "--in-place")
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("command", "room"),
    [
        (["compile", "MODEL", *TARGET], 9000),
        (["export", "zephyr", "MODEL", *TARGET], 9000),
        (["run", "MODEL", "--random"], 100),
        (["record", "MODEL", "--random"], 100),
        (["report", "MODEL"], 100),
        (["extract", "MODEL", "--op", "0"], 100),
        (["compress", "MODEL"], 100),
        (["params", "MODEL", "--set", "a=1"], 100),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_full_disk_leaves_the_old_output(sprat, tmp_path, command, room):
    folder = tmp_path / "results"

    def words(model):
        return [
            SPRAT,
            *(sprat.save(model) if w == "MODEL" else w for w in command),
            "-o",
            folder / "a",
        ]

    subprocess.run(words(subtraction()), capture_output=True, check=True)
    before = contents_of(folder)
    process = subprocess.run(
        words(classifier()),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        restore_signals=not UNDER_WINE,  # Python ignores SIGXFSZ, and Wine does not.
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 1
    assert f"cannot write {folder}" in process.stderr
    assert contents_of(folder) == before
