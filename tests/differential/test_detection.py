"""TFLite_Detection_PostProcess."""

import numpy as np
import pytest

from differential import Model, differential, litert, micro, pick

RANGES = {"encodings": (-3, 3), "scores": (0, 1), "anchors": (0.2, 0.8)}


def operand(add, rng, shape, dtype, low, high):
    """Real values from `low` to `high`. They are on a grid, so that scores often tie."""
    steps = rng.integers(0, 256, shape)
    scale = np.float32((high - low) / 255)
    zero_point = round(-min(low, 0) / scale)
    if low > 0:
        steps, scale = steps.clip(64), np.float32(high / 255)
    if dtype == "float32":
        return add((steps - zero_point).astype("f") * scale)
    offset = np.iinfo(dtype).min
    return add((steps + offset).astype(dtype), scale=scale, zero_point=zero_point + offset)


def detector(rng, dtype, per_class, labels):
    m = Model()
    anchors, classes, most = rng.integers([10, 3, 1], [80, 7, 10])
    shapes = [
        (1, anchors, pick(rng, [4, 6])),
        (1, anchors, classes + rng.integers(2)),
        (anchors, 4),
    ]
    inputs = [
        operand(add, rng, shape, dtype, *limits)
        for add, shape, limits in zip(
            [m.input, m.input, m.constant], shapes, RANGES.values(), strict=True
        )
    ]
    entries = most * labels
    outputs = [m.output(s, "float32") for s in [(1, entries, 4), (1, entries), (1, entries), (1,)]]
    options = {
        "max_detections": most,
        "max_classes_per_detection": labels,
        "detections_per_class": rng.integers(1, 12),
        "use_regular_nms": per_class,
        "nms_score_threshold": pick(rng, [0.0, 0.6, 0.97]),
        "nms_iou_threshold": rng.uniform(0.05, 0.7),
        "num_classes": classes,
        "y_scale": 10.0,
        "x_scale": 8.0,
        "h_scale": 5.0,
        "w_scale": 4,
    }
    m.custom("TFLite_Detection_PostProcess", inputs, outputs, options)
    return m


def detections(oracle, model, labels=1):
    """The oracles may leave the entries past the count unwritten, where Sprat has zeros."""
    outputs = oracle(model)
    for output in outputs[:3]:
        output[:, int(outputs[3][0]) * labels :] = 0
    return outputs


@pytest.mark.parametrize("per_class", [False, True])
@differential(models=6)
def test_float(rng, per_class):
    m = detector(rng, "float32", per_class, labels=1)
    m.oracle = lambda model: detections(micro, model)
    return m


@pytest.mark.parametrize("per_class", [False, True])
@pytest.mark.parametrize("dtype", ["uint8", "int8"])
@differential
def test_quantized(rng, dtype, per_class):
    seed = rng.integers(1 << 32)
    m, dequantized = (
        detector(np.random.default_rng(seed), t, per_class, 1) for t in (dtype, "float32")
    )
    return m.expect(*detections(micro, dequantized))


@differential
def test_several_labels_for_each_box(rng):
    labels = pick(rng, [2, 3])
    m = detector(rng, "float32", False, labels)
    # LiteRT's order among tied labels is unspecified.
    m.inputs[1].data = rng.random(m.inputs[1].shape, "f")
    m.oracle = lambda model: detections(litert, model, labels)
    return m
