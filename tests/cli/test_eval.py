"""`sprat eval`: accuracy and the confusion matrix."""

import os
import pty
import subprocess

import numpy as np
import pytest

from cli.sample_files import identity, png, wav, with_zip
from cli.small_models import error_of, json_of, output_of
from differential import ROOT, SPRAT, Model, posix_only

DIGITS = ROOT / "examples" / "digits"
# Through an identity model, these predict classes 0, 1, 1, 2 and 0.
SCORES = np.eye(3, dtype=np.float32)[[0, 1, 1, 2, 0]]
TRUTH = np.array([0, 0, 1, 2, 2])
CONFUSION = [[1, 1, 0], [0, 1, 0], [1, 0, 1]]


def dataset(sprat, **arrays):
    np.savez(sprat.folder / "data.npz", **arrays)
    return sprat.folder / "data.npz"


def folders(sprat, names):
    """SCORES as images of one pixel, in the folder of each one's true class."""
    root = sprat.folder / "data"
    for index, (scores, truth) in enumerate(zip(SCORES, TRUTH, strict=True)):
        (root / names[truth]).mkdir(parents=True, exist_ok=True)
        (root / names[truth] / ".DS_Store").write_bytes(b"\0")
        pixel = (scores * 255).astype(np.uint8).reshape(1, 1, 3)
        (root / names[truth] / f"{index}.png").write_bytes(png(pixel))
    return root


@pytest.mark.parametrize("jobs", [1, 4])
def test_agrees_with_running_the_example_on_each_sample(sprat, jobs):
    data = np.load(DIGITS / "test_set.npz")
    (scores,) = sprat.run(DIGITS / "digits.tflite", inputs=[data["x"][:, None]])
    confusion = np.zeros((10, 10), int)
    np.add.at(confusion, (data["y"], scores[:, 0].argmax(1)), 1)
    result = json_of(sprat, "eval", DIGITS / "digits.tflite", DIGITS / "test_set.npz", "-j", jobs)
    assert result["confusion"] == confusion.tolist()
    assert result["accuracy"] == confusion.trace() / 360 > 0.95


def test_prints_text_json_and_csv_with_the_models_labels(sprat):
    model = with_zip(identity((1, 3)), {"labels.txt": "cat\ndog\n=owl\n"})
    data = dataset(sprat, x=SCORES, y=TRUTH)
    text = output_of(sprat, "eval", model, data)
    assert "60.0%: 3 of 5" in text
    assert ["dog", "0", "1", "0", "100.0%", "50.0%"] in [line.split() for line in text.splitlines()]
    csv = output_of(sprat, "eval", model, data, "--csv")
    assert csv == "true class,cat,dog,'=owl\ncat,1,1,0\ndog,0,1,0\n'=owl,1,0,1\n"
    result = json_of(sprat, "eval", model, data)
    assert result["mistakes"][1] == {"sample": "4", "truth": 2, "predicted": 0}
    assert [entry["recall"] for entry in result["classes"]] == [0.5, 1, 0.5]


@pytest.mark.parametrize(
    ("arrays", "flags"),
    [
        ({"features": SCORES.astype(np.float64), "labels": np.eye(3)[TRUTH]}, []),
        ({"x_train": SCORES[::-1], "y_train": TRUTH, "x_test": SCORES, "y_test": TRUTH}, []),
        ({"x": SCORES, "y": TRUTH, "names": ["cat", "dog", "owl"]}, []),
        ({"a": SCORES, "b": TRUTH, "x": -SCORES}, ["--input-array", "a", "--truth-array", "b"]),
    ],
)
def test_finds_the_arrays_and_quantizes_them(sprat, arrays, flags):
    model = identity((1, 3), "int8", scale=0.1)
    assert json_of(sprat, "eval", model, dataset(sprat, **arrays), *flags)["confusion"] == CONFUSION


@pytest.mark.parametrize(
    ("names", "labels"),
    [(["a", "b", "c"], None), (["00", "1", "02"], None), (["zèbre", "b b", "a"], "zèbre\nb b\na")],
)
def test_a_folder_for_each_class(sprat, tmp_path, names, labels):
    flags = []
    if labels:
        (tmp_path / "labels.txt").write_text(labels, encoding="utf-8")
        flags = ["--labels", tmp_path / "labels.txt"]
    result = json_of(sprat, "eval", identity((1, 3), "int8"), folders(sprat, names), *flags)
    assert result["confusion"] == CONFUSION


def test_folders_that_are_not_in_the_models_order_give_no_accuracy(sprat):
    model = sprat.save(identity((1, 3), "int8"))
    assert "--labels" in error_of(sprat, "eval", model, folders(sprat, ["a", "c", "b"]))


def test_tables_are_matched_by_the_commonest_header(sprat, tmp_path):
    files = {"0/a": "Y,X\n0.1,0.9", "0/b": "x,y\n0.9,0.1", "1/a": "x,y\n0.1,0.9", "1/b": "0.1,0.9"}
    for name, text in files.items():
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / f"{name}.csv").write_text(text)
    assert json_of(sprat, "eval", identity((1, 2)), tmp_path / "data")["correct"] == 4


def test_a_recording_is_judged_by_its_mean_scores(sprat, tmp_path):
    (tmp_path / "data" / "1").mkdir(parents=True)
    (tmp_path / "data" / "1" / "a.wav").write_bytes(wav([5, 0, 0, 90, 5, 0]))
    assert json_of(sprat, "eval", identity((1, 2), "int16"), tmp_path / "data")["correct"] == 1


def test_a_probability_or_an_index_is_a_class(sprat):
    data = dataset(sprat, x=[0.2, 0.9, 0.6], y=[0, 1, 0])
    assert json_of(sprat, "eval", identity((1, 1)), data)["confusion"] == [[1, 1], [0, 1]]
    m = Model()
    m.op("ARG_MAX", [m.input(SCORES[:1]), m.constant(1)], [m.output((1,), "int32")], output_type=2)
    assert json_of(sprat, "eval", m, dataset(sprat, x=SCORES, y=TRUTH))["confusion"] == CONFUSION


@pytest.mark.parametrize("target", ["host", "cortex-m4"])
def test_state_does_not_pass_from_one_sample_to_the_next(sprat, target):
    m = Model()
    x = m.input(SCORES[:1])
    handle = m.op("VAR_HANDLE", [], [m.tensor((), "resource")], shared_name="sum")
    start = m.add_subgraph()
    first = start.op("VAR_HANDLE", [], [start.tensor((), "resource")], shared_name="sum")
    start.op("ASSIGN_VARIABLE", [first, start.constant(np.zeros((1, 3), np.float32))], [])
    m.op("CALL_ONCE", [], [], init_subgraph_index=start.index)
    before = m.op("READ_VARIABLE", [handle], [m.tensor((1, 3), "float32")])
    m.op("ASSIGN_VARIABLE", [handle, m.op("ADD", [x, before], [m.output((1, 3), "float32")])], [])
    result = json_of(sprat, "eval", m, dataset(sprat, x=SCORES, y=TRUTH), "-j", 1, "-t", target)
    assert result["confusion"] == CONFUSION


def test_true_values_give_a_regressions_errors(sprat):
    x = np.array([[1, 2], [3, 4], [5, 9]], np.float32) / 2
    data = dataset(sprat, x=x, y=x + np.array([[0, 0], [1.5, 0], [0, -3]]))
    model = identity((1, 2), "int8", scale=0.5, zero_point=3)
    result = json_of(sprat, "eval", model, data)
    assert (result["mae"], result["max_error"], result["worst_sample"]) == (0.75, 3, 2)
    assert result["rmse"] == pytest.approx((11.25 / 6) ** 0.5)
    assert result["values"][1]["r2"] == pytest.approx(1 - 9 / 0.5)
    assert "all,0.75,1.3693,3,2," in output_of(sprat, "eval", model, data, "--csv")
    assert "RMSE" in output_of(sprat, "eval", model, data)
    assert json_of(sprat, "eval", model, dataset(sprat, x=x), "--truth-array", "x")["rmse"] == 0


def test_a_truth_that_could_be_classes_or_stored_values_is_not_guessed(sprat):
    model, data = sprat.save(identity((1, 1))), dataset(sprat, x=[1.0, 7.0], y=[2, 7])
    assert "give --regression" in error_of(sprat, "eval", model, data)
    assert json_of(sprat, "eval", model, data, "--regression")["mae"] == 0.5
    assert "sample 1 is NaN" in error_of(
        sprat, "eval", model, dataset(sprat, x=[1.0, 2.0], y=[0.5, np.nan])
    )
    model = sprat.save(identity((1, 1), "int8", scale=0.5))
    data = dataset(sprat, x=[1.0, 7.0], y=np.int8([2, 14]))
    assert "as floats" in error_of(sprat, "eval", model, data, "--regression")


def test_an_emulated_board_gives_the_hosts_result_and_its_cost(sprat):
    arguments = DIGITS / "digits.tflite", DIGITS / "test_set.npz"
    on_host = json_of(sprat, "eval", *arguments)
    on_board = json_of(sprat, "eval", *arguments, "--board", "stm32l4r5")
    assert {key: on_board[key] for key in on_host} == on_host
    assert min(on_board[key] for key in ("modelled_cycles", "ram_bytes", "flash_bytes")) > 0


def test_many_classes_give_the_commonest_mistakes(sprat):
    data = dataset(sprat, x=np.eye(30)[[*range(30), 7, 7]], y=[*range(30), 3, 3])
    assert output_of(sprat, "eval", identity((1, 30)), data).split()[-3:] == ["3", "7", "2"]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"x": SCORES, "truth": TRUTH}, "--truth-array from 'truth', 'x'"),
        ({"x": SCORES, "y": list("aabcc")}, "'y' holds text"),
        ({"x": SCORES, "y": TRUTH[:4]}, "4 true classes, but inputs of shape (5, 3)"),
        ({"x": SCORES, "y": TRUTH + 1}, "sample 3 is of class 3"),
        ({"x": SCORES, "y": TRUTH / 2}, "class of sample 2 is neither"),
        ({"x": SCORES[:, :2], "y": TRUTH}, "sample 0: input 0 (in) must have the shape (1, 3)"),
        ({"x": SCORES.astype(np.int16), "y": TRUTH}, "float32, not int16"),
        ({"x": SCORES[:0], "y": TRUTH[:0]}, "no list of classes"),
    ],
)
def test_refuses_bad_arrays(sprat, arrays, message):
    model = sprat.save(identity((1, 3)))
    assert message in error_of(sprat, "eval", model, dataset(sprat, **arrays))


def test_refuses_bad_folders(sprat):
    root = folders(sprat, ["a", "b", "c"])
    model = sprat.save(identity((1, 4), "int8"))
    assert "3 folders and the model 4 classes" in error_of(sprat, "eval", model, root)
    model = sprat.save(with_zip(identity((1, 3), "int8"), {"labels.txt": "a\nb\nd"}))
    assert "folder 'c'" in error_of(sprat, "eval", model, root)
    (root / "b" / "cut.png").write_bytes(b"\x89PNG\r\n")
    model = sprat.save(identity((1, 3), "int8"))
    assert "cut.png: the image is damaged" in error_of(sprat, "eval", model, root)


@posix_only
def test_shows_progress_on_a_terminal_only(sprat):
    arguments = ["eval", sprat.save(identity((1, 3))), dataset(sprat, x=SCORES, y=TRUTH)]
    assert sprat.command(*arguments).stderr == ""
    reader, terminal = pty.openpty()
    subprocess.run([SPRAT, *arguments], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b"\x1b[K"):
        shown += os.read(reader, 4096)
    os.close(reader)
    assert b"100%  5/5" in shown
