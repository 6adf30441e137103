#include "toolkit/run/interpreter_options.h"

#include "sprat/operators.h"

namespace sprat {

InterpreterOptions::InterpreterOptions(const CompileOptions& build)
    : input_shapes_(build.input_shapes) {
  for (const uint32_t bytes : build.scratch_regions) {
    region_spans_.push_back(regions_.emplace_back(bytes).span());
  }
  options_.load = {.target = build.target,
                   .goal = build.goal,
                   .keep_inputs = build.keep_inputs,
                   .max_loop_iterations = build.max_loop_iterations,
                   .input_shapes = {input_shapes_.data(), input_shapes_.size()},
                   .scratch_regions = {region_spans_.data(), region_spans_.size()}};
  if (build.reference) options_.resolver = &kReferenceOperators;
}

}  // namespace sprat
