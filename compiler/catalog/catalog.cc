#include "compiler/catalog/catalog.h"

#include <algorithm>
#include <map>

namespace sprat {

#define SPRAT_RAW(Name, ...) bool Prepare##Name(OpContext& op);
#define SPRAT_PACKED SPRAT_RAW
#define SPRAT_STAND_IN(Name, ...) Code Name(Step step);
#include "sprat/backends/kernel_lists.inc"

namespace {

// A line of a kernels.inc.
struct KernelRow {
  const char* folder;
  const char* name;
  const char* stem;  // Of its template; null if it is a plain function.
  Op operators[3];
  LayerTypes types;
  PrepareFunction prepare;
  bool packed;
  const char* source;
  KernelTraits traits;
  KernelFunction run = nullptr;
  const char* stands_for = "";
};

KernelDescriptor DescribeRow(const KernelRow& row) {
  const auto header = [](const std::string& folder, const char* source) {
    return "sprat/backends/" + folder + "/kernels/" + source + ".h";
  };
  KernelDescriptor kernel = {.name = row.name,
                             .function = row.name,
                             .headers = {header(row.folder, row.source)},
                             .types = row.types,
                             .prepare = row.prepare,
                             .packed = row.packed,
                             .traits = row.traits,
                             .run = row.run,
                             .stands_for = row.stands_for};
  for (const Op op : row.operators) {
    if (op != Op::kNone) kernel.operators.push_back(op);
  }
  if (row.stem != nullptr) {
    kernel.function = std::string(row.stem) + "<sprat::" + row.folder + "::Loops>";
    kernel.headers = {header("portable", row.source), header(row.folder, "loops")};
    const bool convolves =
        row.operators[0] == Op::kConv2d || row.operators[0] == Op::kDepthwiseConv2d;
    kernel.prepare_source =
        std::string("sprat/backends/portable/ops/") + (convolves ? "conv.cc" : "sequence.cc");
  }
  return kernel;
}

// Fills up KernelRow::operators, since Op(0) is an operator.
constexpr KernelRow WithOperators(KernelRow row, std::initializer_list<Op> operators) {
  std::ranges::fill(row.operators, Op::kNone);
  std::ranges::copy(operators, row.operators);
  return row;
}

std::vector<Backend> ReadBackends() {
  std::vector<Backend> backends;
#define SPRAT_OPERATOR(code, unused) Op::code,
#define SPRAT_ROW(Name, stem, Layer, Types, packed, source, ...)                                  \
  WithOperators(                                                                                  \
      {kFolder, #Name, stem, {}, types::k##Types, &Prepare##Name, packed, source, {__VA_ARGS__}}, \
      {SPRAT_OPS_##Layer(SPRAT_OPERATOR, 0)}),
// clang-format off
#define SPRAT_BEGIN(Name, folder, ...) {             \
    static constexpr const char* kFolder = #folder;  \
    backends.push_back({kFolder, {__VA_ARGS__}});    \
    static constexpr KernelRow kRows[] = {
#define SPRAT_END(Name) };                                                            \
    for (const KernelRow& row : kRows) backends.back().kernels.push_back(DescribeRow(row)); \
  }
// clang-format on
#define SPRAT_RAW(Name, Layer, Types, ...) \
  SPRAT_ROW(Name, nullptr, Layer, Types, false, __VA_ARGS__)
#define SPRAT_PACKED(Name, Layer, Types, ...) \
  SPRAT_ROW(Name, nullptr, Layer, Types, true, __VA_ARGS__)
#define SPRAT_STAND_IN(Name, Layer, Types, source, Reference, ...) \
  WithOperators({kFolder,                                          \
                 #Name,                                            \
                 nullptr,                                          \
                 {},                                               \
                 types::k##Types,                                  \
                 nullptr,                                          \
                 true,                                             \
                 source,                                           \
                 {__VA_ARGS__},                                    \
                 &Name,                                            \
                 #Reference},                                      \
                {SPRAT_OPS_##Layer(SPRAT_OPERATOR, 0)}),
#define SPRAT_TILED(Name, Layer, Types, space, ...) \
  SPRAT_ROW(Name, "Tiled" #Layer #Types, Layer, Types, false, __VA_ARGS__)
#include "sprat/backends/kernel_lists.inc"
#undef SPRAT_ROW
#undef SPRAT_OPERATOR
  for (Backend& backend : backends) std::ranges::reverse(backend.kernels);
  return backends;
}

std::vector<KernelDescriptor> ReadReferenceKernels() {
  static constexpr const char* kRows[][2] = {
#define SPRAT_REFERENCE(Name, source) {#Name, "sprat/" source ".h"},
#include "sprat/kernels/reference/kernels.inc"
#undef SPRAT_REFERENCE
  };
  std::vector<KernelDescriptor> kernels;
  for (const auto& [name, header] : kRows) kernels.push_back({name, name, {header}});
  return kernels;
}

using KernelIndex = std::map<std::string_view, const KernelDescriptor*>;

KernelIndex IndexKernels() {
  KernelIndex index;
  for (const KernelDescriptor& kernel : ReferenceKernels()) index[kernel.name] = &kernel;
  for (const Backend& backend : Backends()) {
    for (const KernelDescriptor& kernel : backend.kernels) index[kernel.name] = &kernel;
  }
  return index;
}

}  // namespace

const std::vector<Backend>& Backends() {
  static const std::vector<Backend> kBackends = ReadBackends();
  return kBackends;
}

const Backend& BackendOf(Target target) {
  enum Position : uint8_t {
#define SPRAT_BEGIN(Name, ...) k##Name,
#define SPRAT_END(Name)
#define SPRAT_RAW(...)
#include "sprat/backends/kernel_lists.inc"
  };
  static constexpr Position kOfTarget[] = {
#define SPRAT_TARGET(Name, ...) k##Name,
#define SPRAT_BACKEND_FILE targets.inc
#include "sprat/backends/list.inc"
#undef SPRAT_TARGET
  };
  return Backends()[kOfTarget[static_cast<int>(target)]];
}

std::vector<const KernelDescriptor*> TunedKernelsFor(Target target) {
  std::vector<const KernelDescriptor*> kernels;
  for (const Backend* backend : {&BackendOf(target), &Backends().front()}) {
    for (const KernelDescriptor& kernel : backend->kernels) {
      if (kernel.traits.only_for.value_or(target) == target) kernels.push_back(&kernel);
    }
  }
  return kernels;
}

const std::vector<KernelDescriptor>& ReferenceKernels() {
  static const std::vector<KernelDescriptor> kKernels = ReadReferenceKernels();
  return kKernels;
}

const KernelDescriptor* FindKernel(std::string_view name) {
  static const KernelIndex kIndex = IndexKernels();
  const auto found = kIndex.find(name);
  return found != kIndex.end() ? found->second : nullptr;
}

KernelTraits TraitsOfKernel(std::string_view name) {
  const KernelDescriptor* kernel = FindKernel(name);
  return kernel != nullptr ? kernel->traits : KernelTraits();
}

}  // namespace sprat
