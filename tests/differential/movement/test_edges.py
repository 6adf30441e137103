"""Faults that users of other runtimes reported, and what these operators must refuse."""

import numpy as np
import pytest

from differential import Model, assert_same

X = np.arange(24, dtype="int8").reshape(2, 3, 4)
IMAGE = np.zeros((1, 4, 4, 3), "int8")
SAMPLES = np.zeros(8, "int16")
CHANNELS = np.full(2, 1000, "uint32")


class Given:
    """Marks an operand as an input of the model. Arrays are inputs anyway, and lists constants."""

    def __init__(self, values):
        self.values = values


def one_operator(name, operands, outputs=("int8",), stored=(1,), **options):
    m = Model()
    inputs = [
        m.input(getattr(x, "values", x)) if isinstance(x, np.ndarray | Given) else m.constant(x)
        for x in operands
    ]
    results = [m.output(stored, dtype) for dtype in outputs]
    if name.isupper() and name != "CIRCULAR_BUFFER":
        m.op(name, inputs, results, **options)
    else:
        m.custom(name, inputs, results, options)
    return m


def test_reshape_ignores_a_stale_shape(sprat):
    x = np.arange(50, dtype="int8").reshape(1, 50)
    assert_same(sprat.run(one_operator("RESHAPE", [x, [-1]])), [x[0]])


def test_reshape_without_a_shape_operand(sprat):
    assert_same(sprat.run(one_operator("RESHAPE", [X], stored=(6, 4))), [X.reshape(6, 4)])
    scalar = one_operator("RESHAPE", [np.int8([7])], stored=(), new_shape=[0])
    assert_same(sprat.run(scalar), [np.array(7, "int8")])


def test_space_to_batch_infers_its_shape(sprat):
    x = np.arange(64, dtype="int8").reshape(1, 8, 8, 1)
    m = one_operator("SPACE_TO_BATCH_ND", [x, [2, 2], [[0, 0], [0, 0]]], stored=(1, 4, 4, 1))
    assert_same(sprat.run(m), [np.concatenate([x[:, i::2, j::2] for i, j in np.ndindex(2, 2)])])


def test_space_to_batch_pads_with_the_zero_point(sprat):
    m = Model()
    q = {"scale": 0.5, "zero_point": -7}
    inputs = [m.input([[[1], [2]]], "int8", **q), m.constant([2]), m.constant([[1, 1]])]
    m.op("SPACE_TO_BATCH_ND", inputs, [m.output((2, 2, 1), "int8", **q)])
    assert sprat.run(m)[0][..., 0].tolist() == [[-7, 2], [1, -7]]


def test_gather_of_int16_by_int64(sprat):
    m = one_operator("GATHER", [X.astype("int16"), np.int64([2, 0])], ["int16"], axis=1)
    assert_same(sprat.run(m), [X[:, [2, 0]].astype("int16")])


def test_extreme_slice_bounds_are_clamped(sprat):
    low, high = -(2**31), 2**31 - 1
    m = one_operator("STRIDED_SLICE", [X, [low, high, 1], [high, low, high], [1, low, high]])
    assert_same(sprat.run(m), [X[:, 2:, 1:2]])


def test_padding_of_an_empty_tensor(sprat):
    m = Model()
    empty = m.tensor((2, 0, 4), "int8")
    m.op("SLICE", [m.input(X), m.constant([0, 3, 0]), m.constant([-1, -1, -1])], [empty])
    operands = [empty, m.constant([[0, 0], [1, 0], [0, 0]]), m.constant(5, "int8")]
    m.op("PADV2", operands, [m.output((1,), "int8")])
    assert_same(sprat.run(m), [np.full((2, 1, 4), 5, "int8")])


def test_bilinear_stays_inside_the_image_when_its_scale_rounds_up(sprat):
    # TFLite Micro reads past the row here: 2 / 2500 rounds to 1 / 1024.
    m = one_operator("RESIZE_BILINEAR", [np.int8([0, 100]).reshape(1, 1, 2, 1), [1, 2500]])
    assert (sprat.run(m)[0].ravel()[1024:] == 100).all()


def refused(message, *arguments, **keywords):
    return pytest.param(message, arguments, keywords, id=f"{arguments[0]}: {message}")


TWO = ["int8", "int8"]
NO_MARGIN = [[0, 0], [0, 0]]
RUN_TIME_INDEX = "out of range"
RUN_TIME_SHAPE = "shape"

REFUSALS = [
    refused("24 elements into 25", "RESHAPE", [X, [5, 5]]),
    refused("negative", "RESHAPE", [X, [-1, -1]]),
    refused("rank is above 8", "RESHAPE", [X, [1] * 8 + [24]]),
    refused("limit", "RESHAPE", [X, [2**30, 2**30]]),
    refused("int8", "RESHAPE", [X, [24]], ["float32"]),
    refused(RUN_TIME_SHAPE, "RESHAPE", [X, Given([4, 6])], stored=(6, 4)),
    refused(RUN_TIME_SHAPE, "RESHAPE", [X, Given([-1, -1])], stored=(6, 4)),
    refused("squeeze axis 1 of size 3", "SQUEEZE", [X], squeeze_dims=[1]),
    refused("axis 4 is out of range", "EXPAND_DIMS", [X, 4]),
    refused("axis -4 is out of range", "CONCATENATION", [X, X], axis=-4),
    refused("differs in shape", "CONCATENATION", [X, X[:, :2]], axis=0),
    refused("activation", "CONCATENATION", [X, X], fused_activation_function="RELU"),
    refused("0 inputs", "CONCATENATION", []),
    refused("values_count is 3", "PACK", [X, X], values_count=3),
    refused("differs in shape", "PACK", [X, X[0]], values_count=2),
    refused("2 equal parts", "SPLIT", [1, X], TWO, num_splits=2),
    refused("0 parts", "SPLIT", [1, X], num_splits=0),
    refused("must be a constant", "SPLIT", [Given(0), X], TWO, num_splits=2),
    refused("add up to 2, not 3", "SPLIT_V", [X, [1, 1], 1], TWO, num_splits=2),
    refused("size -1 does not fit", "SPLIT_V", [X, [-1, -1], 1], TWO, num_splits=2),
    refused("unpack into 2", "UNPACK", [X], TWO, num=2, axis=1),
    refused("out of range on axis 1", "SLICE", [X, [0, 2, 0], [1, 2, 1]]),
    refused(RUN_TIME_INDEX, "SLICE", [X, Given([0, 2, 0]), [1, 2, 1]]),
    refused("stride 0 is zero", "STRIDED_SLICE", [X, [0], [1], [0]]),
    refused("out of range on axis 0", "STRIDED_SLICE", [X, [2], [3], [1]], shrink_axis_mask=1),
    refused("ellipsis", "STRIDED_SLICE", [X, [0, 0], [1, 1], [1, 1]], ellipsis_mask=3),
    refused("slices 40 axes", "STRIDED_SLICE", [X, [0] * 40, [1] * 40, [1] * 40]),
    refused(RUN_TIME_SHAPE, "STRIDED_SLICE", [X, Given([0]), [2], [1]], stored=(1, 3, 4)),
    refused("larger than the operand", "DYNAMIC_UPDATE_SLICE", [X[:1], X, [0, 0, 0]]),
    refused("axis 0 twice", "TRANSPOSE", [X, [0, 0, 1]]),
    refused("2 elements, expected 3", "TRANSPOSE", [X, [0, 1]]),
    refused("axis 2 twice", "REVERSE_V2", [X, [2, -1]]),
    refused("padding -1", "PAD", [X[0], [[0, -1], [0, 0]]]),
    refused("limit", "PAD", [X[0], [[2**31 - 1] * 2] * 2]),
    refused("2 elements, expected 1", "PADV2", [X[0], NO_MARGIN, np.int8([1, 2])]),
    refused("cannot mirror 3", "MIRROR_PAD", [X[0], [[3, 0], [0, 0]]], mode="REFLECT"),
    refused("unknown mode 2", "MIRROR_PAD", [X[0], NO_MARGIN], mode=2),
    refused("multiple -1", "TILE", [X, [1, -1, 1]]),
    refused("size 3 to size 6", "BROADCAST_TO", [X, [2, 6, 4]]),
    refused(RUN_TIME_SHAPE, "BROADCAST_ARGS", [Given([2]), [3]], ["int32"]),
    refused("block size 0", "DEPTH_TO_SPACE", [IMAGE], block_size=0),
    refused("blocks of 3 by 3", "DEPTH_TO_SPACE", [IMAGE], block_size=3),
    refused("blocks of 3 by 3", "SPACE_TO_DEPTH", [IMAGE], block_size=3),
    refused("block size 3", "SPACE_TO_BATCH_ND", [IMAGE, [3, 1], NO_MARGIN]),
    refused("batch size 1", "BATCH_TO_SPACE_ND", [IMAGE, [2, 2], NO_MARGIN]),
    refused("crops more", "BATCH_TO_SPACE_ND", [IMAGE, [1, 1], [[3, 3], [0, 0]]]),
    refused("side of 4 to 0", "RESIZE_NEAREST_NEIGHBOR", [IMAGE, [0, 2]]),
    refused("exclude", "RESIZE_BILINEAR", [IMAGE, [2, 2]], align_corners=1, half_pixel_centers=1),
    refused("index 2 is out of range", "GATHER", [X, [0, 2]]),
    refused("batch_dims 1", "GATHER", [X, [0, 1]], batch_dims=1),
    refused(RUN_TIME_INDEX, "GATHER", [X, Given([-1])]),
    refused(RUN_TIME_INDEX, "GATHER", [X, np.int64([2**32])]),
    refused(RUN_TIME_INDEX, "GATHER_ND", [X, Given([[0, 3]])]),
    refused("too many", "GATHER_ND", [X, [[0, 0, 0, 0]]]),
    refused(RUN_TIME_INDEX, "EMBEDDING_LOOKUP", [Given([2]), X]),
    refused(RUN_TIME_INDEX, "SCATTER_ND", [Given([[4]]), np.int8([1]), [4]]),
    refused("does not fit the indices", "SCATTER_ND", [[[0]], np.int8([1, 2]), [4]]),
    refused("does not lead", "RANGE", [0, 5, 0], ["int32"]),
    refused(RUN_TIME_SHAPE, "RANGE", [0, Given(5), 1], ["int32"], stored=(4,)),
    refused("negative", "FILL", [[-2], 1], ["int32"]),
    refused("negative", "ONE_HOT", [Given([0]), -2, 1, 0], ["int32"]),
    refused("option shift", "SignalWindow", [SAMPLES, SAMPLES], ["int16"], shift=32),
    refused("window of 3", "SignalWindow", [SAMPLES, SAMPLES[:3]], ["int16"], shift=0),
    refused("option fft_length", "SignalRfft", [SAMPLES], ["int16"]),
    refused("prime factor", "SignalRfft", [SAMPLES], ["int16"], fft_length=14),
    refused("rows of 8", "SignalRfft", [SAMPLES], ["int16"], fft_length=4),
    refused("rows of 8", "SignalIrfft", [SAMPLES], ["int16"], fft_length=8),
    refused("option end_index", "SignalEnergy", [SAMPLES], ["uint32"], start_index=0, end_index=5),
    refused(
        RUN_TIME_INDEX,
        "SignalFilterBank",
        [CHANNELS, *[SAMPLES + 2] * 5],
        ["uint64"],
        num_channels=1,
    ),
    refused(
        "expected 9", "SignalFilterBank", [CHANNELS, *[SAMPLES] * 5], ["uint64"], num_channels=8
    ),
    refused("domain", "SignalFilterBankSquareRoot", [np.uint64([4]), Given(32)], ["uint32"]),
    refused(RUN_TIME_INDEX, "SignalPCAN", [CHANNELS, CHANNELS, SAMPLES], ["uint32"], snr_shift=0),
    refused(
        "frame_step 3", "SignalFramer", [SAMPLES], ["int16", "bool"], frame_size=4, frame_step=3
    ),
    refused("option delay_length", "SignalDelay", [SAMPLES], ["int16"], delay_length=-1),
    refused("option frame_step", "SignalOverlapAdd", [SAMPLES[None]], ["int16"], frame_step=9),
    refused("cannot append 4", "CIRCULAR_BUFFER", [IMAGE], stored=(1, 5, 4, 3)),
    refused(
        "must be 1 by 3 by classes",
        "TFLite_Detection_PostProcess",
        [np.zeros(shape, "f") for shape in [(1, 3, 4), (1, 2, 2), (3, 4)]],
        ["float32"] * 4,
    ),
]


@pytest.mark.parametrize(("message", "arguments", "keywords"), REFUSALS)
def test_refusal_names_the_operator_and_the_cause(sprat, message, arguments, keywords):
    text = sprat.refusal(one_operator(*arguments, **keywords))
    assert f"({arguments[0]})" in text
    assert message in text
