// The operators on their reference kernels, by family. See all.inc.
#include "sprat/ops/lists/control.inc"
#include "sprat/ops/lists/elementwise.inc"
#include "sprat/ops/lists/layers.inc"
#include "sprat/ops/lists/movement.inc"
#include "sprat/ops/lists/reduction.inc"
#include "sprat/ops/lists/sequence.inc"
#include "sprat/ops/lists/signal.inc"
