// The passes, one to a file. Each returns how many changes it made.
#ifndef COMPILER_PASSES_PASSES_H_
#define COMPILER_PASSES_PASSES_H_

#include <cstdint>

#include "compiler/graph/load_facts.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/optimize.h"

namespace sprat {

struct PassInputs {
  const PassOptions& options;
  const SubgraphFacts& facts;  // Of the model as it came. Tensors keep their numbers.
};

int64_t FoldConstants(Editor& editor, const PassInputs& inputs);
int64_t RemoveDeadOperators(Editor& editor, const PassInputs& inputs);
int64_t SimplifyMovement(Editor& editor, const PassInputs& inputs);
int64_t FoldDilation(Editor& editor, const PassInputs& inputs);
int64_t FusePadding(Editor& editor, const PassInputs& inputs);
int64_t FuseActivations(Editor& editor, const PassInputs& inputs);
int64_t MergeDepthwise(Editor& editor, const PassInputs& inputs);
int64_t RemoveDeadChannels(Editor& editor, const PassInputs& inputs);
int64_t DelayReads(Editor& editor, const PassInputs& inputs);
int64_t Reorder(Editor& editor, const PassInputs& inputs);

}  // namespace sprat

#endif  // COMPILER_PASSES_PASSES_H_
