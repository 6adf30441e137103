"""Builds small models, and compares what Sprat computes for them with an oracle.

    @pytest.mark.parametrize("dtype", ["int8", "float32"])
    @differential
    def test_concatenation(rng, dtype):
        m = Model()
        q = random_quantization(rng, dtype)
        parts = [m.input(random_array(rng, (2, 3), dtype), **q) for _ in range(2)]
        m.op("CONCATENATION", parts, [m.output((2, 6), dtype, **q)], axis=1)
        return m

`pytest --models 200` is the long run, and `--target cortex-m4` runs the models as compiled code.
"""

from .builder import Graph, Model, Tensor
from .check import assert_same, differential, target_flags
from .oracles import OracleRefusal, litert, micro, stated
from .random_data import pick, random_array, random_quantization, random_shape
from .runner import (
    ROOT,
    SHARED,
    SPRAT,
    UNDER_WINE,
    Sprat,
    SpratFailure,
    needs_cross_tools,
    port_name,
    posix_only,
)

__all__ = [
    "ROOT",
    "SHARED",
    "SPRAT",
    "UNDER_WINE",
    "Graph",
    "Model",
    "OracleRefusal",
    "Sprat",
    "SpratFailure",
    "Tensor",
    "assert_same",
    "differential",
    "litert",
    "micro",
    "needs_cross_tools",
    "pick",
    "port_name",
    "posix_only",
    "random_array",
    "random_quantization",
    "random_shape",
    "stated",
    "target_flags",
]
