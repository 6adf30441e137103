#include "compiler/packing/packed_operators.h"

#include "sprat/operators.h"

namespace sprat {

#define SPRAT_BUILTIN(name, code, types) bool Prepare##name(OpContext& op);
#include "compiler/packing/lists/dsp.inc"
#include "compiler/packing/lists/helium.inc"
#include "compiler/packing/lists/scalar.inc"
#undef SPRAT_BUILTIN

namespace {

#define SPRAT_BUILTIN(name, code, types) {Op::code, nullptr, &Prepare##name},
#define SPRAT_CUSTOM(name, custom_name, types) {Op::kCustom, custom_name, &Prepare##name},
// Later lines are asked first.
constexpr Registration kCommon[] = {
#include "sprat/ops/lists/reference.inc"
#include "sprat/ops/lists/tuned_portable.inc"
};
constexpr Registration kScalar[] = {
    {},
#include "sprat/ops/lists/tuned_scalar.inc"

#include "compiler/packing/lists/scalar.inc"
};
constexpr Registration kDsp[] = {
    {},
#include "sprat/ops/lists/tuned_dsp.inc"

#include "compiler/packing/lists/dsp.inc"
};
constexpr Registration kHelium[] = {
    {},
#include "sprat/ops/lists/tuned_helium.inc"

#include "compiler/packing/lists/helium.inc"
};
constexpr Registration kAvx2[] = {
    {},
#include "sprat/ops/lists/tuned_avx2.inc"
};
#undef SPRAT_BUILTIN
#undef SPRAT_CUSTOM

constexpr Resolver kCommonResolver(kCommon);
// In the order of Isa.
constexpr Resolver kResolvers[] = {
    Resolver(kScalar, &kCommonResolver), Resolver(kDsp, &kCommonResolver),
    Resolver(kHelium, &kCommonResolver), Resolver(kAvx2, &kCommonResolver)};

}  // namespace

const Resolver& PackedOperatorsFor(Target target) {
  return kResolvers[static_cast<int>(IsaOf(target))];
}

}  // namespace sprat
