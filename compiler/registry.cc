#include "compiler/registry.h"

#include "compiler/error.h"
#include "sprat/operators.h"

namespace sprat {

std::span<const RegistryEntry> Registry() {
  static constexpr RegistryEntry kEntries[] = {
#define SPRAT_BUILTIN(name, code, types) {#name, types, ops::k##name},
#define SPRAT_CUSTOM(name, custom_name, types) {#name, types, ops::k##name},
#include "sprat/ops/lists/all.inc"
#undef SPRAT_BUILTIN
#undef SPRAT_CUSTOM
  };
  return kEntries;
}

const RegistryEntry& FindRegistryEntry(const Registration& registration) {
  for (const RegistryEntry& entry : Registry()) {
    if (entry.registration.prepare == registration.prepare) return entry;
  }
  throw Error("the registration is not one of Sprat's");
}

}  // namespace sprat
