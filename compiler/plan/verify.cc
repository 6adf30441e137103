#include "compiler/plan/verify.h"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

namespace sprat {
namespace {

constexpr int32_t kNobody = -1;

// Which buffer last wrote each address. A key starts a run that lasts until the next key.
class Owners {
 public:
  void Set(uint64_t begin, uint64_t end, int32_t owner) {
    if (begin == end) return;
    const int32_t after = std::prev(runs_.upper_bound(end))->second;
    runs_.erase(runs_.lower_bound(begin), runs_.upper_bound(end));
    runs_[begin] = owner;
    runs_[end] = after;
  }

  bool AllAre(uint64_t begin, uint64_t end, int32_t owner) const {
    if (begin == end) return true;
    for (auto run = std::prev(runs_.upper_bound(begin)); run != runs_.end() && run->first < end;
         ++run) {
      if (run->second != owner) return false;
    }
    return true;
  }

 private:
  std::map<uint64_t, int32_t> runs_ = {{0, kNobody}};
};

class Checker {
 public:
  explicit Checker(const Plan& plan) : plan_(plan), written_(plan.buffers.size()) {
    for (size_t b = 0; b < plan.buffers.size(); ++b) {
      const PlanBuffer& buffer = plan.buffers[b];
      if (buffer.kind != PlanBuffer::Kind::kState || !buffer.address.present()) continue;
      Write({.buffer = static_cast<int32_t>(b), .bytes = buffer.bytes});
    }
  }

  std::optional<std::string> Check(const PlanEntry& entry) {
    for (const PlanPort& port : entry.inputs) Write(port.use);
    for (const PlanPort& port : entry.inputs) Read(port.use);
    // Both arms of a branch run in turn, which overwrites no less than either. A loop runs twice.
    std::unordered_map<uint32_t, size_t> labels;
    for (size_t i = 0; i < entry.steps.size(); ++i) {
      RunStep(entry, i);
      if (entry.steps[i].label != 0) labels[entry.steps[i].label] = i;
      if (const auto top = labels.find(entry.steps[i].jump); top != labels.end()) {
        for (size_t again = top->second; again < i; ++again) RunStep(entry, again);
      }
    }
    place_ = "the end";
    for (const PlanPort& port : entry.outputs) Read(port.use);
    for (const PlanPort& port : entry.inputs) {
      if (entry.keep_inputs) Read(port.use);
    }
    return conflict_;
  }

 private:
  bool InRam(const PlanUse& use) const {
    return plan_.buffers[use.buffer].kind != PlanBuffer::Kind::kConstant;
  }
  uint64_t Begin(const PlanUse& use) const { return plan_.AddressOf(use).bits; }
  uint64_t End(const PlanUse& use) const { return Begin(use) + use.bytes; }

  void Report(const PlanUse& use, const char* what) {
    if (!conflict_) conflict_ = fmt::format("at {}, buffer {} {}", place_, use.buffer, what);
  }

  void CheckBounds(const PlanUse& use) {
    const Ref address = plan_.AddressOf(use);
    const uint32_t region = address.region();
    const size_t size = region == kConstantRegion     ? plan_.constants.size()
                        : region == kPersistentRegion ? plan_.scratch_offset
                        : region == kScratchRegion
                            ? plan_.activation_bytes
                            : plan_.region_bytes.at(region - kScratchRegion - 1);
    if (use.offset + use.bytes > plan_.buffers[use.buffer].bytes ||
        address.offset() + use.bytes > size || InRam(use) == (region == kConstantRegion)) {
      Report(use, "is used outside its memory");
    }
  }

  void Read(const PlanUse& use) {
    CheckBounds(use);
    if (InRam(use) && !owners_.AllAre(Begin(use), End(use), use.buffer)) {
      Report(use, "is read, but was overwritten or never written");
    }
  }

  void Write(const PlanUse& use) {
    CheckBounds(use);
    owners_.Set(Begin(use), End(use), use.buffer);
    written_[use.buffer] = true;
  }

  void CheckOverlap(const PlanStep& step, const PlanUse& written, const PlanUse& other) {
    if (other.buffer == written.buffer || !InRam(other) || written.bytes == 0 || other.bytes == 0 ||
        End(written) <= Begin(other) || End(other) <= Begin(written)) {
      return;
    }
    const auto distance = static_cast<int64_t>(Begin(other) - Begin(written));
    if (&written != step.Output() || other.lead == kNoOverlap || distance < other.lead) {
      Report(written, "overlaps another further than the kernel allows");
    }
  }

  void RunStep(const PlanEntry& entry, size_t index) {
    const PlanStep& step = entry.steps[index];
    place_ = fmt::format("step {}", index);
    for (const PlanUse& use : step.uses) {
      const PlanBuffer::Kind kind = plan_.buffers[use.buffer].kind;
      // The first update of a buffer makes its value, and so does every one of scratch.
      const bool has_value = kind == PlanBuffer::Kind::kState ||
                             (kind == PlanBuffer::Kind::kActivation && written_[use.buffer] &&
                              first_writer_[use.buffer] != index);
      if (use.access == Access::kRead || (use.access == Access::kUpdate && has_value)) Read(use);
    }
    for (const PlanUse& use : step.uses) {
      if (!use.writes()) continue;
      for (const PlanUse& other : step.uses) CheckOverlap(step, use, other);
      if (!written_[use.buffer]) first_writer_[use.buffer] = index;
      Write(use);
    }
  }

  const Plan& plan_;
  Owners owners_;
  std::vector<bool> written_;
  std::unordered_map<int32_t, size_t> first_writer_;
  std::string place_ = "the start";
  std::optional<std::string> conflict_;
};

}  // namespace

std::optional<std::string> FindConflict(const Plan& plan) {
  for (const PlanEntry& entry : plan.entries) {
    if (auto conflict = Checker(plan).Check(entry)) return conflict;
  }
  return std::nullopt;
}

}  // namespace sprat
