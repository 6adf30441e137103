// Stores the results that the loader computed from constants and shapes, in place of their
// operators.
#include <algorithm>

#include "compiler/passes/passes.h"

namespace sprat {
namespace {

// A result this small costs less than the step that would compute it.
constexpr int64_t kAlwaysBytes = 256;
constexpr int64_t kMostSourceBytes = int64_t{1} << 31;

// How many times larger than its sources a result may be. Unfolded, it would take RAM instead.
int64_t AllowedGrowth(Goal goal) {
  if (goal == Goal::kFlash) return 1;
  return goal == Goal::kSpeed ? 2 : 4;
}

// Removes the operators that only fed folded ones, such as a large TILE under a reduction.
void RemoveFeeders(Editor& editor, const SubgraphFacts& facts) {
  std::vector<bool> read(editor.tensor_count());
  for (auto op = editor.operators().rbegin(); op != editor.operators().rend(); ++op) {
    const auto spent = [&](int32_t tensor) {
      return facts.values.contains(tensor) && !read[tensor] && !editor.IsOutput(tensor);
    };
    if (editor.IsPure(*op) && std::ranges::all_of(op->outputs, spent)) Editor::Remove(*op);
    if (op->code == Op::kNone) continue;
    for (const int32_t input : op->inputs) {
      if (input >= 0) read[input] = true;
    }
  }
}

}  // namespace

int64_t FoldConstants(Editor& editor, const PassInputs& inputs) {
  const auto& values = inputs.facts.values;
  // The stored bytes that each tensor derives from.
  std::vector<int64_t> sources(editor.tensor_count());
  for (int32_t i = 0; i < editor.tensor_count(); ++i) {
    sources[i] = std::ssize(editor.tensor(i).data);
  }

  int64_t folded = 0;
  for (GraphOperator& op : editor.operators()) {
    if (!editor.IsPure(op)) continue;
    int64_t source = 0;
    for (const int32_t input : op.inputs) source += input >= 0 ? sources[input] : 0;
    source = std::min(source, kMostSourceBytes);
    int64_t bytes = 0;
    bool known = true;
    for (const int32_t output : op.outputs) {
      sources[output] = source;
      if (editor.ReaderCount(output) == 0) continue;
      known = known && values.contains(output) && !editor.IsOutput(output) &&
              editor.tensor(output).type != DataType::kResource;
      bytes += editor.tensor(output).bytes();
    }
    if (!known || bytes == 0 ||
        bytes > source * AllowedGrowth(inputs.options.goal) + kAlwaysBytes) {
      continue;
    }
    for (const int32_t output : op.outputs) {
      if (values.contains(output)) editor.tensor(output).data = values.at(output);
    }
    Editor::Remove(op);
    ++folded;
  }
  RemoveFeeders(editor, inputs.facts);
  return folded;
}

}  // namespace sprat
