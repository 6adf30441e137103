"""A model comes in every form that the command takes."""

import io
import pickle
import warnings
import zipfile

import numpy as np
import pytest

import sprat
from differential import Sprat

WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def archive(name, text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as members:
        members.writestr(name, text)
    return file.getvalue()


def test_a_c_array(digits, seven, tmp_path):
    numbers = ", ".join(map(hex, digits.read_bytes()))
    source = tmp_path / "model.cc"
    source.write_text(f"const unsigned char g_model[] = {{{numbers}}};\n")
    assert sprat.Model(source).data == digits.read_bytes()
    assert sprat.Interpreter(source.read_bytes()).run(seven)[0].argmax() == 7
    with pytest.raises(sprat.Error, match="also an input"):
        sprat.compile(source, "host", tmp_path)


@pytest.mark.parametrize(
    ("name", "contents", "advice"),
    [
        ("model.tflite", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("model.tflite", b"", "the file is empty"),
        ("model.keras", archive("model.weights.h5", ""), "this is a Keras model"),
        ("model.pb", b"\n\0\0\0", "TensorFlow graph"),
    ],
    ids=["lfs", "empty", "keras", "by extension"],
)
def test_another_kind_of_file_is_explained(tmp_path, name, contents, advice):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(sprat.Error, match=f"{name}: not a .tflite model: .*{advice}"):
        sprat.Model(tmp_path / name)


def test_appended_labels(digits, seven, tmp_path):
    assert sprat.Model(digits).labels == ()
    path = tmp_path / "labelled.tflite"
    path.write_bytes(digits.read_bytes() + archive("labels.txt", "\n".join(WORDS)))
    assert pickle.loads(pickle.dumps(sprat.Model(path))).labels == WORDS

    np.save(tmp_path / "image.npy", seven)
    command = Sprat(tmp_path).command("run", path, "-i", tmp_path / "image.npy")
    result = sprat.run(path, seven)
    assert str(result) == command.stdout.rstrip("\n")
    assert result["outputs"][0]["top_labels"] == ["seven"]


def test_labels_that_fit_no_output_are_a_warning(digits, seven):
    with pytest.warns(sprat.ModelWarning, match="each of the 2 labels"):
        sprat.run(digits.read_bytes() + archive("labels.txt", "no\nyes"), seven)


def test_a_damaged_archive_matters_only_to_the_labels(digits):
    damaged = archive("labels.txt", "no\nyes").replace(b"yes", b"yet")
    with warnings.catch_warnings(action="error"):
        model = sprat.Model(digits.read_bytes() + damaged)
    with pytest.warns(sprat.ModelWarning, match="is damaged"):
        assert model.labels == ()
