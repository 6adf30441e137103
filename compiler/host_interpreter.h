// The runtime's interpreter with memory of its own, for host programs.
#ifndef COMPILER_HOST_INTERPRETER_H_
#define COMPILER_HOST_INTERPRETER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sprat/interpreter.h"

namespace sprat {

// Bytes aligned like an arena. Pages that are never touched cost nothing.
class AlignedBytes {
 public:
  explicit AlignedBytes(size_t size);
  MutableBytes span() const { return {data_.get(), data_.get_deleter().size}; }

 private:
  struct Free {
    void operator()(uint8_t* data) const;

    size_t size;
  };

  std::unique_ptr<uint8_t, Free> data_;
};

struct HostOptions {
  LoadOptions load;
  const Resolver* resolver = nullptr;  // By default, all operators for load.target.
  std::optional<size_t> arena_bytes;   // By default, just what the model needs.
};

struct LoadReport {
  bool ok() const { return errors.empty(); }

  std::vector<Status> errors;
  std::vector<Status> warnings;
  MemoryUse memory = {};  // If ok.
};

// Loads the model in an ample arena, and lets go of it. Ignores `arena_bytes`.
LoadReport TryLoad(Bytes model, const HostOptions& options);

// The errors, one to a line, with operators that fail alike gathered into one.
std::string DescribeErrors(const std::vector<Status>& errors);

class HostInterpreter {
 public:
  // `model` must outlive this. Throws an Error that lists all that is wrong.
  explicit HostInterpreter(Bytes model, const HostOptions& options = {});

  Interpreter& operator*() { return interpreter_; }
  const Interpreter& operator*() const { return interpreter_; }
  Interpreter* operator->() { return &interpreter_; }
  const Interpreter* operator->() const { return &interpreter_; }

  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::vector<std::string> warnings_;
  AlignedBytes arena_{0};
  Interpreter interpreter_;
};

}  // namespace sprat

#endif  // COMPILER_HOST_INTERPRETER_H_
