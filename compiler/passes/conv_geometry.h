// Reads and rewrites the window of a CONV_2D or DEPTHWISE_CONV_2D in a graph.
#ifndef COMPILER_PASSES_CONV_GEOMETRY_H_
#define COMPILER_PASSES_CONV_GEOMETRY_H_

#include <array>
#include <cstdint>
#include <optional>

#include "compiler/passes/editor.h"

namespace sprat {

struct ConvAxis {
  int64_t reach() const { return (taps - 1) * dilation + 1; }
  bool is_dense() const { return stride == 1 && dilation == 1 && before == 0 && after == 0; }
  // Kernels are tuned for windows that touch the image.
  bool has_usual_padding() const {
    return before >= 0 && after >= 0 && before < reach() && after < reach();
  }

  int64_t taps;
  int64_t stride;
  int64_t dilation;
  int64_t before;  // Padding.
  int64_t after;
};

using ConvGeometry = std::array<ConvAxis, 2>;  // Height, then width.

// Nothing for another operator, and for a hybrid layer, which quantizes by the range of all that it
// is given and so must be given the same.
std::optional<ConvGeometry> ReadGeometry(const Editor& editor, const GraphOperator& op);

// Writes the dilation, and the padding as the ExplicitPadding extension.
void WriteGeometry(const ConvGeometry& geometry, GraphOperator& op);

}  // namespace sprat

#endif  // COMPILER_PASSES_CONV_GEOMETRY_H_
