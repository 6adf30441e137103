"""Comparing outputs, and the decorator that makes a differential test."""

import functools
import inspect
import zlib

import numpy as np

from .oracles import micro, stated

FLOAT_TOLERANCE = 1e-5


def assert_same(outputs, expected, *, integer_tolerance=0, float_tolerance=FLOAT_TOLERANCE):
    """Types and shapes must be equal. The float tolerance is relative to the largest value."""
    assert len(outputs) == len(expected), f"{len(outputs)} outputs, expected {len(expected)}"
    for index, (got, want) in enumerate(zip(outputs, expected, strict=True)):
        place = f"output {index}"
        assert (got.dtype, got.shape) == (want.dtype, want.shape), (
            f"{place} is {got.dtype}{got.shape}, expected {want.dtype}{want.shape}"
        )
        if want.dtype.kind in "fc":
            allowed = float_tolerance * np.abs(want[np.isfinite(want)]).max(initial=0)
            np.testing.assert_allclose(got, want, rtol=0, atol=allowed, err_msg=place)
        elif integer_tolerance:
            np.testing.assert_allclose(got, want, rtol=0, atol=integer_tolerance, err_msg=place)
        else:
            np.testing.assert_array_equal(got, want, err_msg=place)


def differential(make_model=None, *, oracle=micro, models=3, **tolerances):
    """Makes a test of a function `(rng, ...) -> Model`; pytest supplies the other arguments.

    Each seed's model runs on the default and on the reference kernels, and must match the oracle:
    Model.oracle or Model.expect if the function used them, or else `oracle`. If the oracle refuses
    a model the test fails. `tolerances` are those of `assert_same`.
    """
    if make_model is None:
        return functools.partial(differential, oracle=oracle, models=models, **tolerances)

    @functools.wraps(make_model)
    def test(request, sprat, **arguments):
        option = request.config.getoption
        first = option("first_seed")
        runs = [target_flags(request.config)] if option("target") else [[], ["--reference"]]
        for seed in range(first, first + (option("models") or models)):
            rng = np.random.default_rng([zlib.crc32(request.node.name.encode()), seed])
            try:
                model = make_model(rng, **arguments)
                judge = model.oracle or (oracle if model.expected is None else stated)
                _check(sprat, model, judge, runs, tolerances)
            except Exception as error:
                error.add_note(f"Repeat with --first-seed {seed} --models 1; see {sprat.folder}")
                raise

    others = list(inspect.signature(make_model).parameters)[1:]
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    names = ["request", "sprat", *others]
    test.__signature__ = inspect.Signature([inspect.Parameter(name, kind) for name in names])
    return test


def target_flags(config):
    """Those that pytest's --target and --interpreter ask for."""
    if config.getoption("target") is None:
        return []
    return [
        "--target",
        config.getoption("target"),
        *["--interpreter"] * config.getoption("interpreter"),
    ]


def _check(sprat, model, oracle, runs, tolerances):
    path = sprat.save(model)
    expected = oracle(model)
    assert expected, "the model has no output to compare"
    for flags in runs:
        outputs = sprat.run(path, *flags, inputs=model.feeds)
        try:
            assert_same(outputs, expected, **tolerances)
        except AssertionError as error:
            error.add_note(f"In: sprat run {path} {' '.join(flags)}")
            raise
