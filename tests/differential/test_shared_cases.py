"""The real models in ../shared/cases, against their recorded outputs."""

import json

import numpy as np
import pytest

from differential import SHARED, assert_same, target_flags

CASES = [file.parent for file in sorted(SHARED.glob("cases/*/*/case.json"))]


def numbered(folder, prefix):
    count = len(list(folder.glob(f"{prefix}_*.npy")))
    return [folder / f"{prefix}_{index}.npy" for index in range(count)]


@pytest.mark.skipif(not CASES, reason=f"{SHARED} is absent")
@pytest.mark.parametrize("folder", CASES, ids=[f"{c.parent.name}/{c.name}" for c in CASES])
def test_shared_case(request, sprat, folder):
    case = json.loads((folder / "case.json").read_text())
    expected = [np.load(file) for file in numbered(folder, "expected")]
    flags = target_flags(request.config)
    outputs = sprat.run(folder / "model.tflite", *flags, inputs=numbered(folder, "input"))
    assert len(outputs) == len(expected)
    for got, want in zip(outputs, expected, strict=True):
        assert_same(
            [got],
            [want],
            integer_tolerance=case["integer_tolerance"] if want.itemsize <= 2 else 0,
            float_tolerance=case["float_tolerance"],
        )
