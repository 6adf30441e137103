#include "compiler/host_interpreter.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <new>

#include "compiler/error.h"
#include "os/pages.h"
#include "sprat/observer.h"
#include "sprat/operators.h"

namespace sprat {
namespace {

// A block this large is mostly unused, yet a sanitizer's allocator would prepare all of it.
constexpr size_t kLeastMappedBytes = 64 << 20;
constexpr std::align_val_t kAlignment{64};

class DiagnosticCollector final : public Observer {
 public:
  explicit DiagnosticCollector(LoadReport* report) : report_(report) {}

  void OnDiagnostic(Severity severity, const Status& status) override {
    (severity == Severity::kError ? report_->errors : report_->warnings).push_back(status);
  }

 private:
  LoadReport* report_;
};

Resolver ResolverOf(const HostOptions& options) {
  return options.resolver != nullptr ? *options.resolver : OperatorsFor(options.load.target);
}

// Most models fit the first size, which keeps sanitized builds quick.
size_t FirstArenaSize(Bytes model) {
  return std::min<size_t>((size_t{1} << 20) + 4 * model.size(), kMaxArenaBytes);
}

// The size to try after `status`, or 0 if a larger arena cannot help.
size_t NextArenaSize(const Status& status, size_t tried) {
  if (status.code != Code::kArenaTooSmall || tried >= kMaxArenaBytes) return 0;
  const auto need = static_cast<size_t>(status.values[0]);
  return std::min<size_t>(std::max(need, 4 * tried), kMaxArenaBytes);
}

}  // namespace

AlignedBytes::AlignedBytes(size_t size) : data_(nullptr, Free{size}) {
  void* data =
      size >= kLeastMappedBytes ? os::MapPages(size) : operator new(size, kAlignment, std::nothrow);
  if (data == nullptr) throw Error(fmt::format("cannot allocate {} bytes", size));
  data_.reset(static_cast<uint8_t*>(data));
}

void AlignedBytes::Free::operator()(uint8_t* data) const {
  if (size >= kLeastMappedBytes) {
    os::UnmapPages(data, size);
  } else {
    operator delete(data, kAlignment);
  }
}

LoadReport TryLoad(Bytes model, const HostOptions& options) {
  const Resolver resolver = ResolverOf(options);
  LoadReport report;
  DiagnosticCollector collector(&report);
  LoadOptions load = options.load;
  load.observer = &collector;
  for (size_t size = FirstArenaSize(model); size != 0;) {
    report = {};
    const AlignedBytes arena(size);
    Interpreter interpreter;
    const Status status = interpreter.Load(model, resolver, arena.span(), load);
    report.memory = interpreter.memory_use();
    size = NextArenaSize(status, size);
  }
  return report;
}

std::string DescribeErrors(const std::vector<Status>& errors) {
  std::vector<std::pair<std::string, int>> lines;  // Each with the number of others like it.
  std::map<std::string, size_t> line_of_cause;
  for (const Status& error : errors) {
    Status cause = error;
    cause.subgraph = cause.tensor = -1;
    cause.op_index = std::min(cause.op_index, 0);
    const auto [entry, added] = line_of_cause.try_emplace(ToString(cause), lines.size());
    if (added) {
      lines.emplace_back(ToString(error), 0);
    } else {
      ++lines[entry->second].second;
    }
  }
  std::string text;
  for (const auto& [line, others] : lines) {
    text += text.empty() ? line : "\n" + line;
    if (others > 0) text += fmt::format(" (and {} more like it)", others);
  }
  return text;
}

HostInterpreter::HostInterpreter(Bytes model, const HostOptions& options) {
  const LoadReport report = TryLoad(model, options);
  if (!report.ok()) throw Error(DescribeErrors(report.errors));
  for (const Status& warning : report.warnings) warnings_.push_back(ToString(warning));

  // An observer may add steps, which the measuring load did not have.
  const bool may_grow = options.load.observer != nullptr && !options.arena_bytes;
  const size_t need = report.memory.arena_bytes;
  const size_t size = options.arena_bytes.value_or(may_grow ? kMaxArenaBytes : need);
  if (size < need) {
    throw Error(
        fmt::format("the arena is too small: the model needs {} bytes, not {}", need, size));
  }
  arena_ = AlignedBytes(size);
  Check(interpreter_.Load(model, ResolverOf(options), arena_.span(), options.load));
}

}  // namespace sprat
