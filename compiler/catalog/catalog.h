// Every kernel's descriptor, read from the lists that backends/descriptor.h describes. Selection,
// emission, costs, the tests of edges and the table of operators all start here.
#ifndef COMPILER_CATALOG_CATALOG_H_
#define COMPILER_CATALOG_CATALOG_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sprat/backends/descriptor.h"
#include "sprat/base/target.h"
#include "sprat/kernels/step.h"
#include "sprat/ops/registration.h"

namespace sprat {

// What a kernel's innermost loops take at once. A size that is no multiple of it is an edge.
struct Tile {
  int pixels = 1;
  int channels = 1;
  int depth = 1;
};

struct KernelTraits {
  Tile tile;
  // How many of the values of ScratchLevel, from the first on, make a difference.
  int scratch_levels = 1;
  // Its Window has another meaning: each `stride_h` by `stride_w` output pixels come from one place
  // of the filter, which moves a pixel at a time.
  bool enlarges = false;
  // Its input has an image for each channel, one after the other.
  bool reads_planes = false;
  // For a kernel that suits just one of its back end's targets.
  std::optional<Target> only_for;
};

struct KernelDescriptor {
  bool tuned() const { return !operators.empty(); }

  std::string name;
  std::string function;              // As C++, inside namespace sprat.
  std::vector<std::string> headers;  // As in an #include. They declare `function`.

  // The rest is for a back end's kernel.
  std::vector<Op> operators;
  LayerTypes types = {};
  PrepareFunction prepare = nullptr;
  std::string prepare_source;  // Where a macro defines `prepare`, and otherwise empty.
  bool packed = false;
  KernelTraits traits;
  // In place of `prepare`: the kernel itself, and the reference kernel that it stands in for.
  KernelFunction run = nullptr;
  std::string stands_for;
};

struct BackendTraits {
  const char* title;
  // Its kernels take whole groups of so many channels, so removing fewer gains nothing.
  int channel_multiple = 1;
};

struct Backend {
  std::string folder;
  BackendTraits traits;
  std::vector<KernelDescriptor> kernels;  // The one that is asked first comes first.
};

// The portable one comes first.
const std::vector<Backend>& Backends();
const Backend& BackendOf(Target target);

// Those of the target's back end, and then the portable ones.
std::vector<const KernelDescriptor*> TunedKernelsFor(Target target);
const std::vector<KernelDescriptor>& ReferenceKernels();

// The default ones for a kernel of no back end.
KernelTraits TraitsOfKernel(std::string_view name);
// Null for a kernel that is not Sprat's.
const KernelDescriptor* FindKernel(std::string_view name);

}  // namespace sprat

#endif  // COMPILER_CATALOG_CATALOG_H_
