// Runs other programs, and leaves none of them behind.
#ifndef TOOLKIT_SYSTEM_PROCESS_H_
#define TOOLKIT_SYSTEM_PROCESS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/error.h"

namespace sprat {

// The packages that bring a program. Empty where none is known.
struct Packages {
  // A clause for this system, such as "with Homebrew, run: brew install qemu".
  std::string HowToInstall() const;

  std::string_view debian;
  std::string_view homebrew;
  std::string_view winget;
};

struct Program {
  std::string name;
  Packages packages;
};

// Says what to install.
class MissingProgram : public Error {
 public:
  using Error::Error;
};

// Searches PATH. Throws MissingProgram.
std::filesystem::path FindProgram(const Program& program);

struct ProcessSpec {
  std::vector<std::string> command;  // The first is a path.
  std::filesystem::path folder;      // The working folder. Also takes its temporary files.
  std::optional<double> timeout_seconds;
};

struct ProcessResult {
  bool ok() const { return status == 0 && crash.empty() && !timed_out; }

  int status = 0;
  std::string crash;  // The signal or exception that ended it, if any.
  bool timed_out = false;
  std::string output;  // Standard output and standard error together.
};

// Runs as many at once as there are cores. An interrupt stops them all, and throws.
std::vector<ProcessResult> RunProcesses(const std::vector<ProcessSpec>& specs);
ProcessResult RunProcess(const ProcessSpec& spec);

// The output of a program that must succeed.
std::string OutputOf(const ProcessSpec& spec);

}  // namespace sprat

#endif  // TOOLKIT_SYSTEM_PROCESS_H_
