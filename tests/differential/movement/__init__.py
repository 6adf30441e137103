"""What the tests of the data-movement operators share."""

import numpy as np
import pytest

from differential import Model, differential, pick, random_array, random_quantization

TYPES = ["float32", "int8", "uint8", "int16", "int32", "int64", "bool"]


def for_types(types=TYPES, **keywords):
    """Makes a differential test, for each type, of a function that completes a Case."""

    def decorate(complete):
        def make_model(rng, dtype):
            case = Case(rng, dtype)
            complete(case, rng)
            return case

        return pytest.mark.parametrize("dtype", types)(
            differential(make_model, **{"models": 2, **keywords})
        )

    return decorate


class Case(Model):
    """A model of one operator whose data tensors share a type and a quantization."""

    def __init__(self, rng, dtype):
        super().__init__()
        self.rng = rng
        self.dtype = dtype
        self.quantization = random_quantization(rng, dtype)
        self.zero = self.quantization.get("zero_point", 0)
        self.within_micro = True
        self.needs_stored_shape = False

    def micro_needs(self, condition):
        """Where TFLite Micro cannot run the model, the NumPy result is the oracle."""
        self.within_micro = self.within_micro and bool(condition)

    def micro_types(self, names):
        self.micro_needs(self.dtype in names.split())

    def data(self, shape, constant=False):
        add = self.constant if constant else self.input
        return add(random_array(self.rng, shape, self.dtype), **self.quantization)

    def indices(self, values, types=("int32", "int32", "int32", "int64"), dynamic=False):
        dtype = pick(self.rng, types)
        self.micro_needs(dtype == "int32")
        self.needs_stored_shape |= dynamic
        return (self.input if dynamic else self.constant)(values, dtype)

    def either_sign(self, axis, rank):
        return int(axis) - pick(self.rng, [0, rank])

    def finish(self, name, inputs, results, **options):
        """Adds the operator. `results` are its outputs according to NumPy."""
        results = [np.asarray(r) for r in (results if isinstance(results, list) else [results])]
        self.micro_needs(all(r.size for r in results) and all(x.size for x in self.feeds))
        # Sprat must infer the shapes, so store wrong ones wherever nothing else needs them.
        stale = not self.within_micro and not self.needs_stored_shape
        outputs = [
            self.output(
                (1,) if stale else r.shape,
                r.dtype,
                **(self.quantization if r.dtype == self.dtype else {}),
            )
            for r in results
        ]
        self.op(name, inputs, outputs, **options)
        if not self.within_micro:
            self.expect(*results)


def chance(rng, probability):
    return bool(rng.random() < probability)


def any_shape(rng, min_rank=1, max_rank=6):
    """Mostly of low rank. The last axis is at times long, to reach the copier's wide moves."""
    rank = rng.integers(min_rank, (max_rank if chance(rng, 0.25) else min(max_rank, 4)) + 1)
    shape = rng.integers(1, 5, rank).tolist()
    if shape and chance(rng, 0.4):
        shape[-1] = int(rng.integers(5, 41))
    return shape
