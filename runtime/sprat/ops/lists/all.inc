// Every registration of the runtime. A line is one of
//   SPRAT_BUILTIN(Name, op code, "types that it takes")
//   SPRAT_CUSTOM(Name, "custom operator name", "types that it takes")
// and stands for the function PrepareName. Later lines are asked first.
#include "sprat/ops/lists/reference.inc"
#include "sprat/ops/lists/tuned_portable.inc"
// Only one of these families serves a target.
#include "sprat/ops/lists/tuned_avx2.inc"
#include "sprat/ops/lists/tuned_dsp.inc"
#include "sprat/ops/lists/tuned_helium.inc"
#include "sprat/ops/lists/tuned_scalar.inc"
