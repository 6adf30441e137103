#include "compiler/operator_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "compiler/registry.h"
#include "sprat/operators.h"

namespace sprat {
namespace {

bool Lists(Span<const Registration> list, const Registration& registration) {
  return std::ranges::find(list, registration.prepare, &Registration::prepare) != list.end();
}

// Null for a reference registration.
const char* FamilyOf(const Registration& registration) {
  if (Lists(ops::kReferenceList, registration)) return nullptr;
  if (Lists(ops::kDspList, registration)) {
    return Lists(ops::kHeliumList, registration) ? "portable" : "DSP";
  }
  if (Lists(ops::kHeliumList, registration)) return "Helium";
  return Lists(ops::kScalarList, registration) ? "scalar" : "AVX2";
}

}  // namespace

std::vector<OperatorSupport> SupportedOperators() {
  std::map<std::string, OperatorSupport> by_name;
  for (const auto& [function, types, registration] : Registry()) {
    const char* name =
        registration.code == Op::kCustom ? registration.custom_name : OpName(registration.code);
    OperatorSupport& support = by_name[name];
    support.name = name;
    const char* family = FamilyOf(registration);
    if (family == nullptr) {
      support.types.emplace_back(types);
    } else if (std::ranges::count(support.families, family) == 0) {
      support.families.emplace_back(family);
    }
  }
  std::vector<OperatorSupport> operators;
  for (auto& [name, support] : by_name) operators.push_back(std::move(support));
  return operators;
}

std::string OperatorsPage() {
  std::string page = R"(# Operators

`make docs` generates this page from the registry. Every operator runs interpreted and compiled, on
every target, at any version and up to rank 8. The last column lists the families that have tuned
kernels for it; portable ones serve every target. [Exactness](exactness.md) says how results compare
with TFLite Micro's, and [Adding an operator](adding-an-operator.md) how to extend the list.

| Operator | Types | Tuned |
|---|---|---|
)";
  for (const OperatorSupport& op : SupportedOperators()) {
    page += fmt::format("| {} | {} | {} |\n", op.name, fmt::join(op.types, "; "),
                        fmt::join(op.families, ", "));
  }
  return page;
}

}  // namespace sprat
