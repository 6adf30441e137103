"""The harness must be able to fail."""

import os

import numpy as np
import pytest

from differential import Model, OracleRefusal, assert_same, litert, micro
from differential.oracles import _in_child


def relu_of_sum(dtype):
    m = Model()
    x = m.input([[1, -5], [2, 3]], dtype, sequence=True)
    y = m.output((2,), dtype)
    m.op("ADD", [x, m.constant([1, 1], dtype)], [y], fused_activation_function="RELU")
    m.signature("main")
    m.metadata("note", b"abc")
    return m


@pytest.mark.parametrize("oracle", [micro, litert])
def test_oracle_runs_a_sequence(oracle):
    assert_same(oracle(relu_of_sum("float32")), [np.float32([[2, 0], [3, 4]])])


@pytest.mark.parametrize("oracle", [micro, litert])
def test_refusal_is_an_error(oracle):
    m = Model()
    m.custom("Unknown", [m.input([1.0])], [m.output((1,), "float32")], {"size": 1})
    with pytest.raises(OracleRefusal):
        oracle(m)


def test_abort_is_a_refusal():
    with pytest.raises(OracleRefusal, match="crashed"):
        _in_child("oracle", os.abort)


def test_misspelt_option_is_an_error():
    with pytest.raises(TypeError, match="no field strid"):
        Model().op("CONV_2D", [], [], strid=1)


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (np.int8([1, 2]), np.int8([1, 3])),
        (np.int8([1]), np.int16([1])),
        (np.int8([1]), np.int8([[1]])),
        (np.int64([2**60]), np.int64([2**60 + 1])),
        (np.float32([1.001, np.inf]), np.float32([1, np.inf])),
        (np.float32([np.nan]), np.float32([0])),
    ],
)
def test_difference_is_found(got, want):
    with pytest.raises(AssertionError):
        assert_same([got], [want])
