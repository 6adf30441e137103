"""IF, WHILE, CALL_ONCE and resource variables."""

import numpy as np
import pytest

from differential import Model, differential, random_array, random_shape


def add_branch(m, op, shape, dtype="float32"):
    branch = m.add_subgraph()
    x = branch.parameter(shape, dtype)
    branch.op(op, [x, x], [branch.output(shape, dtype)])
    return branch


def if_model(flag, data):
    m = Model()
    inputs = [m.input(np.array([flag])), m.input(data)]
    then, other = add_branch(m, "ADD", data.shape), add_branch(m, "MUL", data.shape)
    output = m.output(data.shape, "float32")
    m.op("IF", inputs, [output], then_subgraph_index=then.index, else_subgraph_index=other.index)
    return m, then, other


def while_model(data, turns):
    """Doubles the data `turns` times."""
    m = Model()
    inputs = [m.input(np.zeros(1, np.int32)), m.input(data)]
    condition, body = m.add_subgraph(), m.add_subgraph()
    turn, _ = condition.parameter([1], "int32"), condition.parameter(data.shape, data.dtype)
    condition.op("LESS", [turn, condition.constant([turns])], [condition.output([1], "bool")])
    turn, x = body.parameter([1], "int32"), body.parameter(data.shape, data.dtype)
    body.op("ADD", [turn, body.constant([1])], [body.output([1], "int32")])
    body.op("ADD", [x, x], [body.output(data.shape, data.dtype)])
    outputs = [m.output([1], "int32"), m.output(data.shape, data.dtype)]
    m.op(
        "WHILE",
        inputs,
        outputs,
        cond_subgraph_index=condition.index,
        body_subgraph_index=body.index,
    )
    return m, body


@differential
def test_if(rng):
    return if_model(bool(rng.integers(2)), random_array(rng, random_shape(rng), "float32"))[0]


@differential
def test_while(rng):
    data = rng.integers(-99, 99, random_shape(rng)).astype(np.int32)
    return while_model(data, int(rng.integers(6)))[0]


@pytest.mark.parametrize("dtype", ["float32", "int32"])
@differential
def test_variable_that_call_once_sets(rng, dtype):
    shape = random_shape(rng)
    m = Model()
    init = m.add_subgraph()
    start = init.constant(rng.integers(-99, 99, shape), dtype)
    handles = [
        g.op("VAR_HANDLE", [], [g.tensor([], "resource")], shared_name="v") for g in (init, m)
    ]
    init.op("ASSIGN_VARIABLE", [handles[0], start], [])
    m.op("CALL_ONCE", [], [], init_subgraph_index=init.index)
    x = m.input(rng.integers(-99, 99, (3, *shape)), dtype, sequence=True)
    old = m.op("READ_VARIABLE", [handles[1]], [m.tensor(shape, dtype)])
    m.op("ASSIGN_VARIABLE", [handles[1], m.op("ADD", [old, x], [m.output(shape, dtype)])], [])
    return m


def test_a_loop_can_be_bounded(sprat):
    m, _ = while_model(np.ones(2, np.int32), 5)
    assert sprat.run(m, "--max-loop-iterations", "5")[1].tolist() == [32, 32]
    assert "iteration limit" in sprat.refusal(m, "--max-loop-iterations", "4")


def test_what_crosses_into_and_out_of_a_branch_is_checked(sprat):
    def refusal(damage):
        m, then, other = if_model(True, np.ones(4, np.float32))
        damage(m, then, other)
        return sprat.refusal(m)

    assert "must take 1 inputs" in refusal(lambda m, a, b: b.parameter([4], "float32"))
    assert "must return 1 outputs" in refusal(lambda m, a, b: a.mark_output(a.inputs[0]))
    assert "its size is not" in refusal(lambda m, a, b: setattr(b.inputs[0].raw, "shape", [5]))
    assert "its type is not" in refusal(lambda m, a, b: setattr(b.inputs[0].raw, "type", 2))
    assert "its type is not" in refusal(lambda m, a, b: setattr(m.outputs[0].raw, "type", 2))

    def return_another_size(m, then, other):
        other.subgraph.outputs = [other.constant(np.ones(3, np.float32)).index]

    assert "4 elements and the other 3" in refusal(return_another_size)


def test_a_loop_body_may_not_change_a_size(sprat):
    m, body = while_model(np.ones(2, np.int32), 1)
    body.subgraph.outputs[1] = body.constant([1, 2, 3]).index
    assert "changes the type or size of value 1" in sprat.refusal(m)


@pytest.mark.parametrize(("callee", "message"), [(0, "calls itself"), (9, "does not exist")])
def test_recursion_is_a_load_error(sprat, callee, message):
    m = Model()
    m.mark_output(m.input([1.0]))
    inner = m.add_subgraph()
    m.op("CALL_ONCE", [], [], init_subgraph_index=inner.index)
    inner.op("CALL_ONCE", [], [], init_subgraph_index=callee)
    assert message in sprat.refusal(m)


def test_calls_that_multiply_are_refused_quickly(sprat):
    m = Model()
    m.mark_output(m.input([1.0]))
    caller = m
    for _ in range(15):
        callee = m.add_subgraph()
        for _ in range(4):
            caller.op("CALL_ONCE", [], [], init_subgraph_index=callee.index)
        caller = callee
    assert "over the limit" in sprat.refusal(m)


def test_buffers_after_the_flatbuffer_and_old_operator_codes(sprat):
    m = Model()
    addend = m.constant(np.zeros(2, np.float32))
    m.op("SUB", [m.input([1.0, 2.0]), addend], [m.output([2], "float32")])
    m.raw.operatorCodes[0].builtinCode = 0
    stored = m.raw.buffers[addend.raw.buffer]
    stored.data, stored.offset, stored.size = None, 1024, 8
    file = bytes(m).ljust(1024, b"\0") + np.array([10, 30], np.float32).tobytes()
    assert sprat.run(file, inputs=m.feeds)[0].tolist() == [-9, -28]
    assert "truncated" in sprat.refusal(file[:-1], inputs=m.feeds)


def test_a_buffer_index_out_of_range_names_its_tensor(sprat):
    m = Model()
    addend = m.constant([1.0])
    m.op("ADD", [m.input([1.0]), addend], [m.output([1], "float32")])
    addend.raw.buffer = 9999
    assert "tensor 0: buffer 9999 does not exist" in sprat.refusal(m)
