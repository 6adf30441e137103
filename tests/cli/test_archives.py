"""The zip archives that .npz files are, as other programs write and read them."""

import io
import zipfile

import numpy as np
import pytest

from cli.sample_files import identity, read, refusal

VALUES = np.arange(50_000, dtype=np.float32) % 251


class Pipe(io.BytesIO):
    """A writer cannot go back in it, and so puts each member's sizes after its data."""

    def seek(self, *_):
        raise OSError


def archive(method=zipfile.ZIP_DEFLATED, file=None, comment=b""):
    file = file or io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as writer, writer.open("x.npy", "w") as member:
        writer.comment = comment
        np.save(member, VALUES)
    return file.getvalue()


def test_every_form_gives_the_array(sprat, monkeypatch):
    files = [archive(), archive(zipfile.ZIP_STORED), archive(file=Pipe()), archive(comment=b"hi")]
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 0)
    large = io.BytesIO()
    np.savez_compressed(large, x=VALUES)
    assert b"PK\6\6" in large.getvalue()
    for file in (*files, large.getvalue()):
        assert read(sprat, identity(VALUES.shape), file) == VALUES.tolist()


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_damage_is_named(sprat, method):
    model, file = identity(VALUES.shape), bytearray(archive(method))
    assert "cut short" in refusal(sprat, model, bytes(file[:-30]))
    file[len(file) // 2] ^= 1
    assert "member 'x.npy' is damaged" in refusal(sprat, model, bytes(file))


def test_another_compression_is_named(sprat):
    assert "method 12" in refusal(sprat, identity(VALUES.shape), archive(zipfile.ZIP_BZIP2))
