"""Random layers with weights, and pools, in every combination of types."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from . import Model, litert, micro, pick, random_array, random_quantization

ACTIVATIONS = ("NONE", "NONE", "RELU", "RELU6", "RELU_N1_TO_1")
# Around the multiples of the tile and vector widths.
WIDTHS = (1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 20, 32, 35)


@dataclass(frozen=True)
class Form:
    activations: str
    weights: str
    bias: str
    # For a form that TFLite Micro lacks: a type that it takes, and that holds the same weights.
    stand_in: str | None = None

    @property
    def real(self):
        return self.activations == "float32"


FORMS = {
    "float": Form("float32", "float32", "float32"),
    "hybrid": Form("float32", "int8", "float32", stand_in="float32"),
    "int8": Form("int8", "int8", "int32"),
    "int4": Form("int8", "int4", "int32"),
    "uint8": Form("uint8", "uint8", "int32"),
    "int16": Form("int16", "int8", "int64"),
    "int16_bias32": Form("int16", "int8", "int32"),
    "int16_bias16": Form("int16", "int8", "int16"),
    "int16_by_16": Form("int16", "int16", "int64"),
}


def random_model(rng, form, layer, *arguments, **changes):
    """One layer, and the oracle for it. `changes` replace fields of the form."""
    form = replace(FORMS[form], **changes)
    twin = Layers(copy.deepcopy(rng), form, weights_as=form.stand_in)
    layers = Layers(rng, form)
    layer(layers, *arguments)
    if form.stand_in:
        layer(twin, *arguments)
        layers.model.oracle = lambda _: micro(twin.model)
    elif form.activations == "uint8":
        layers.model.oracle = litert
    return layers.model


def _power_of_two(scales):
    """Scales that combine alike in float and in double: see test_scale_precision.py."""
    return np.float32(2 ** np.round(np.log2(scales)))


def _spread(dtype):
    """About the root mean square of random values of a type."""
    return {"float32": 2.3, "int4": 4.6, "int16": 19000}.get(dtype, 90)


class Layers:
    """Each public method adds a layer, with its own input and output, to `model`."""

    def __init__(self, rng, form, model=None, weights_as=None, invocations=None):
        self.rng, self.form, self.weights_as = rng, form, weights_as
        self.model = model or Model()
        self.invocations = invocations

    def conv(self):
        groups = self._pick((1, 1, 1, 2, 3))
        depth, channels = self._pick(WIDTHS), self._pick(WIDTHS[:11]) * groups
        x, size, shape, options = self._window(depth * groups, channels)
        self._weighted("CONV_2D", x, (channels, *size, depth), 0, shape, options)

    def depthwise(self):
        depth, multiplier = self._pick(WIDTHS), self._pick((1, 1, 1, 2, 3))
        x, size, shape, options = self._window(depth, depth * multiplier)
        options["depth_multiplier"] = multiplier
        self._weighted("DEPTHWISE_CONV_2D", x, (1, *size, shape[3]), 3, shape, options)

    def fully_connected(self, per_channel=None):
        depth, channels = self._pick((*WIDTHS, 256, 258, 600, 1001)), self._pick(WIDTHS)
        rows = (self._between(1, 3), self._between(1, 3))
        keep = self._pick((False, True))
        shape = (*rows, channels) if keep else (rows[0] * rows[1], channels)
        x = self._input((*rows, depth))
        options = {"keep_num_dims": keep}
        self._weighted("FULLY_CONNECTED", x, (channels, depth), 0, shape, options, per_channel)

    def extreme_channels(self):
        """A pointwise layer whose channels range over every size of multiplier and bias."""
        rng, dtype, channels = self.rng, self.form.activations, 70
        x = self._feed(self._data((1, 1, 3, 2), -20, 20), scale=1.0)
        wide = self.form.bias == "int64"
        multipliers = 2 ** rng.uniform(-30 if wide else -34, 2, channels)
        # Sums that reach the output's range, as far as the oracle does not overflow.
        reach = np.minimum(np.iinfo(dtype).max / multipliers, 2.0 ** (44 if wide else 30))
        weights = random_array(rng, (channels, 1, 1, 2), "int8", -3, 3)
        w = self.model.constant(weights, self.form.weights, scale=multipliers)
        bias = self.model.constant(
            reach * rng.uniform(-1, 1, channels), self.form.bias, scale=multipliers
        )
        y = self.model.output((1, 1, 3, channels), dtype, scale=1.0)
        self.model.op("CONV_2D", [x, w, bias], [y], stride_h=1, stride_w=1)

    def transpose_conv(self):
        size = (self._between(1, 4), self._between(1, 5))
        stride = (self._between(1, 3), self._between(1, 4))
        padding = self._pick(("SAME", "VALID"))
        x = self._input(
            (self._pick((1, 1, 2)), self._between(1, 4), self._between(1, 7), self._pick(WIDTHS))
        )
        # Any size that the forward convolution would take back to the input's.
        image = [
            (n - 1) * s + (f if padding == "VALID" else 1) + self._between(0, s - 1)
            for n, f, s in zip(x.shape[1:3], size, stride, strict=True)
        ]
        shape = (x.shape[0], *image, self._pick(WIDTHS))
        options = {"stride_h": stride[0], "stride_w": stride[1], "padding": padding}
        self._weighted("TRANSPOSE_CONV", x, (shape[3], *size, x.shape[3]), 0, shape, options)

    def batch_matmul(self):
        rows, columns = self._between(1, 9), self._pick(WIDTHS)
        depth = self._pick((*WIDTHS, 530))
        adj_x, adj_y = self._pick((False, True)), self._pick((False, True))
        batch = [self._between(1, 3) for _ in range(self._between(0, 3))]
        left, right = (
            [self._pick((n, n, 1)) for n in batch[self._pick((0, 0, 1)) :]] for _ in range(2)
        )
        shape = (*np.broadcast_shapes(left, right), rows, columns)
        x = self._input((*left, *((depth, rows) if adj_x else (rows, depth))))
        right = (*right, *((columns, depth) if adj_y else (depth, columns)))
        axis = len(right) - (2 if adj_y else 1)
        per_channel = self.form.real and self._pick((False, True))
        w, scales = self._weights(right, axis, per_channel, offset=True)
        y = self._output(shape, x, scales, depth)
        self.model.op("BATCH_MATMUL", [x, w], [y], adj_x=adj_x, adj_y=adj_y)

    def lstm(self):
        self.invocations = self.invocations or 2
        batches, steps = self._between(1, 3), self._between(1, 4)
        depth, cells = self._pick(WIDTHS), self._pick(WIDTHS)
        time_major = self._pick((False, True))
        outer = (steps, batches) if time_major else (batches, steps)
        x = self._input((*outer, depth))
        dtype = self.form.activations
        hidden_q, cell_q = {}, {}
        if not self.form.real:
            hidden_q = random_quantization(self.rng, dtype)
            hidden_q["scale"] = self.rng.uniform(1, 3) / 256 ** np.dtype(dtype).itemsize
            cell_q = {"scale": 2.0 ** self._between(-15, -9)}
        hidden = self.model.variable((batches, cells), dtype, **hidden_q)
        cell = self.model.variable((batches, cells), dtype if self.form.real else "int16", **cell_q)
        # Gates saturate with weights much larger than these.
        from_input = [self._weights((cells, depth), size=0.7 / depth**0.5) for _ in range(4)]
        from_hidden = [self._weights((cells, cells), size=2 / cells**0.5) for _ in range(4)]
        biases = [self._bias(x, scales, cells, 1) for _, scales in from_input]
        inputs = [x, *(w for w, _ in from_input + from_hidden), None, None, None, *biases]
        self.model.op(
            "UNIDIRECTIONAL_SEQUENCE_LSTM",
            [*inputs, None, None, hidden, cell, None, None, None, None],
            [self.model.output((*outer, cells), dtype, **hidden_q)],
            fused_activation_function="TANH",
            cell_clip=self._pick((0.0, 10.0, 0.6)),
            time_major=time_major,
        )

    def svdf(self, state_type=None):
        self.invocations = self.invocations or 7
        batches, depth = self._between(1, 3), self._pick(WIDTHS)
        units, rank, memory = self._pick(WIDTHS), self._between(1, 3), self._between(1, 9)
        x = self._input((batches, depth))
        feature, scales = self._weights((units * rank, depth), size=depth**-0.5)
        state_type = state_type or self.form.activations
        q = self._sum_quantization(state_type, x, scales, depth)
        if q:
            q["scale"] = _power_of_two(q["scale"])
        state = self.model.variable((batches, units * rank * memory), state_type, **q)
        # Full-size 16-bit time weights would overflow the oracle's sum.
        dtype, limit = ("int16", 2000) if state_type == "int16" else (None, None)
        time, scales = self._weights((units * rank, memory), dtype=dtype, limit=limit)
        gain = 12 if state_type == "int16" else 1
        bias = self._bias(state, scales, units, rank * memory)
        y = self._output((batches, units), state, scales * gain, rank * memory)
        if q:
            y.raw.quantization.scale = _power_of_two(y.raw.quantization.scale).tolist()
        activation = self._pick((*ACTIVATIONS, "TANH", "SIGN_BIT") if not q else ACTIVATIONS)
        inputs = [x, feature, time, bias, state]
        self.model.op("SVDF", inputs, [y], rank=rank, fused_activation_function=activation)

    def pool(self, name):
        channels = self._pick(WIDTHS)
        x, size, shape, options = self._window(channels, channels, dilated=False)
        q = {} if self.form.real else self._quantization_of(x)
        y = self.model.output(shape, x.dtype, **q)
        options |= {"filter_height": size[0], "filter_width": size[1]}
        self.model.op(name, [x], [y], fused_activation_function=self._pick(ACTIVATIONS), **options)

    def _pick(self, choices):
        return pick(self.rng, choices)

    def _between(self, low, high):
        return int(self.rng.integers(low, high, endpoint=True))

    @staticmethod
    def _quantization_of(tensor):
        q = tensor.raw.quantization
        return {"scale": q.scale[0], "zero_point": q.zeroPoint[0]}

    def _feed(self, data, **keywords):
        return self.model.input(data, sequence=self.invocations is not None, **keywords)

    def _data(self, shape, low=None, high=None):
        lead = () if self.invocations is None else (self.invocations,)
        return random_array(self.rng, (*lead, *shape), self.form.activations, low, high)

    def _input(self, shape):
        dtype, data = self.form.activations, self._data(shape)
        if not self.form.real:
            # Runs of an extreme find overflows that uniform data never reaches.
            data.ravel()[: data.size // 8] = self._pick((np.iinfo(dtype).min, np.iinfo(dtype).max))
        return self._feed(data, **random_quantization(self.rng, dtype))

    def _window(self, depth, channels, dilated=True):
        """An input, a filter size, the output's shape and the options."""
        size = self._pick(((1, 1), (1, 1), (3, 3), (3, 3), (2, 2), (1, 5), (4, 1), (5, 4)))
        stride = self._pick(((1, 1), (1, 1), (2, 2), (1, 3), (2, 1)))
        dilation = self._pick(((1, 1), (1, 1), (1, 1), (2, 1), (2, 3))) if dilated else (1, 1)
        padding = self._pick(("SAME", "VALID"))
        extra = (self._between(0, 5), self._between(0, 8))
        least = [
            (f - 1) * d + 1 if padding == "VALID" else 1
            for f, d in zip(size, dilation, strict=True)
        ]
        batches = self._pick((1, 1, 2))
        x = self._input((batches, least[0] + extra[0], least[1] + extra[1], depth))
        shape = (batches, extra[0] // stride[0] + 1, extra[1] // stride[1] + 1, channels)
        options = {"stride_h": stride[0], "stride_w": stride[1], "padding": padding}
        if dilated:
            options |= {"dilation_h_factor": dilation[0], "dilation_w_factor": dilation[1]}
        return x, size, shape, options

    def _weights(
        self, shape, axis=0, per_channel=False, *, offset=False, size=1.0, dtype=None, limit=None
    ):
        """Weights of up to about `size`, and their scales. With `offset`, any zero point."""
        dtype = dtype or self.form.weights
        if dtype == "float32":
            return self._operand(random_array(self.rng, shape, dtype, -size, size), dtype), 1.0
        low, high = {"int4": (-8, 7)}.get(dtype, (-limit, limit) if limit else (None, None))
        data = random_array(self.rng, shape, "int8" if dtype == "int4" else dtype, low, high)
        scales = self.rng.uniform(0.4, 1, shape[axis] if per_channel else 1)
        scales = (scales * size / (1.5 * _spread(dtype))).astype(np.float32)
        if not per_channel:
            scales = _power_of_two(scales)
        zero_point = 128 if dtype == "uint8" else 0
        if dtype == "uint8" or (offset and not per_channel and self.form.activations == "int8"):
            zero_point += self._pick((0, self._between(-5, 5) if dtype == "int4" else 21))
        if self.weights_as == "float32":
            along = scales.reshape([-1 if i == axis else 1 for i in range(len(shape))])
            return self._operand(data * along, "float32"), scales
        stored = self.weights_as or dtype
        return self._operand(data, stored, scale=scales, zero_point=zero_point, axis=axis), scales

    def _operand(self, data, dtype, **keywords):
        """A constant, or now and then an input of the model."""
        if self.rng.random() < 0.8 or self.form.weights == "int4":
            return self.model.constant(data, dtype, **keywords)
        data = data if self.invocations is None else np.stack([data] * self.invocations)
        return self._feed(data.astype(dtype), **keywords)

    def _bias(self, x, scales, channels, depth):
        if self.form.real:
            return self.model.constant(random_array(self.rng, channels, "float32", -1, 1))
        limit = int(_spread(x.dtype) * _spread(self.form.weights) * depth**0.5)
        limit = min(limit, np.iinfo(self.form.bias).max)
        data = random_array(self.rng, channels, self.form.bias, -limit, limit)
        return self.model.constant(data, scale=scales * self._quantization_of(x)["scale"])

    def _sum_quantization(self, dtype, x, scales, depth):
        """Suits sums of `depth` products, so that only some of them saturate."""
        if self.form.real:
            return {}
        spread = _spread(x.dtype) * _spread(self.form.weights) * depth**0.5 / _spread(dtype)
        scale = self._quantization_of(x)["scale"] * scales.max() * spread * self.rng.uniform(1, 3)
        middle = 128 if dtype == "uint8" else 0
        zero_point = 0 if dtype == "int16" else middle + self._pick((-128, self._between(-40, 40)))
        return {"scale": scale, "zero_point": zero_point}

    def _output(self, shape, x, scales, depth):
        dtype = self.form.activations
        return self.model.output(shape, dtype, **self._sum_quantization(dtype, x, scales, depth))

    def _weighted(self, name, x, weights_shape, axis, shape, options, per_channel=None):
        if per_channel is None:
            per_channel = self.form.weights != "uint8" and self._pick((True, True, False))
        matrix = name == "FULLY_CONNECTED"
        depth = np.prod(weights_shape) // weights_shape[axis]
        w, scales = self._weights(weights_shape, axis, per_channel, offset=matrix, size=depth**-0.5)
        inputs = [x, w]
        if name == "TRANSPOSE_CONV":
            inputs = [self.model.constant(list(shape)), w, x]
        # LiteRT needs a bias in a uint8 convolution.
        if self.rng.random() < 0.8 or (self.form.weights == "uint8" and not matrix):
            inputs.append(self._bias(x, scales, weights_shape[axis], depth))
        elif matrix:
            inputs.append(None)
        if self.form.activations == "int16" and name in ("CONV_2D", "FULLY_CONNECTED"):
            options["quantized_bias_type"] = self.form.bias
        y = self._output(shape, x, scales, depth)
        activation = self._pick(ACTIVATIONS)
        self.model.op(name, inputs, [y], fused_activation_function=activation, **options)
