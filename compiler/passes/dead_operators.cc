// Removes the operators that have no effect and whose results never reach an output.
#include <algorithm>

#include "compiler/passes/passes.h"

namespace sprat {

int64_t RemoveDeadOperators(Editor& editor, const PassInputs& /*inputs*/) {
  std::vector<bool> needed(editor.tensor_count());
  for (const int32_t output : editor.subgraph().outputs) needed[output] = true;
  int64_t removed = 0;
  for (auto op = editor.operators().rbegin(); op != editor.operators().rend(); ++op) {
    const bool harmless = editor.IsPure(*op) || op->code == Op::kReadVariable;
    if (harmless &&
        std::ranges::none_of(op->outputs, [&](int32_t output) { return needed[output]; })) {
      Editor::Remove(*op);
      ++removed;
      continue;
    }
    for (const int32_t input : op->inputs) {
      if (input >= 0) needed[input] = true;
    }
  }
  return removed;
}

}  // namespace sprat
