#include "compiler/passes/dependencies.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace sprat {

std::vector<Order> FindPredecessors(const Editor& editor) {
  std::vector<Order> all(editor.operators().size());
  std::vector<int32_t> writers(editor.tensor_count(), -1);
  std::map<std::string, int32_t> accesses;  // The last to each variable since the barrier.
  int32_t barrier = -1;
  for (int32_t i = 0; i < std::ssize(all); ++i) {
    const GraphOperator& op = editor.operators()[i];
    Order& before = all[i];
    for (const int32_t input : op.inputs) before.push_back(input >= 0 ? writers[input] : -1);
    for (const int32_t output : op.outputs) writers[output] = i;
    if (const std::optional<std::string> variable = editor.VariableOf(op)) {
      before.push_back(std::exchange(accesses.try_emplace(*variable, barrier).first->second, i));
    } else if (!editor.IsPure(op)) {
      for (const auto& [name, access] : std::exchange(accesses, {})) before.push_back(access);
      before.push_back(std::exchange(barrier, i));
    }
    std::erase(before, -1);
    std::ranges::sort(before);
    before.erase(std::unique(before.begin(), before.end()), before.end());
  }
  return all;
}

void AppendWithPredecessors(int32_t root, const std::vector<Order>& predecessors,
                            std::vector<bool>& placed, Order& order) {
  if (placed[root]) return;
  // A chain can be too long for the call stack.
  std::vector<std::pair<int32_t, size_t>> stack = {{root, 0}};
  while (!stack.empty()) {
    const auto [op, next] = stack.back();
    if (next == predecessors[op].size()) {
      placed[op] = true;
      order.push_back(op);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    if (!placed[predecessors[op][next]]) stack.emplace_back(predecessors[op][next], 0);
  }
}

void ApplyOrder(const Order& order, Editor& editor) {
  std::vector<GraphOperator> operators = std::exchange(editor.operators(), {});
  for (const int32_t i : order) editor.operators().push_back(std::move(operators[i]));
}

}  // namespace sprat
