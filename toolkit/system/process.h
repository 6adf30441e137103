// Runs other programs, and leaves none of them behind.
#ifndef TOOLKIT_SYSTEM_PROCESS_H_
#define TOOLKIT_SYSTEM_PROCESS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sprat {

struct Program {
  std::string name;
  std::string package;  // The Debian package that has it.
};

// Searches PATH. Throws an Error that says what to install.
std::filesystem::path FindProgram(const Program& program);

struct ProcessSpec {
  std::vector<std::string> command;  // The first is a path.
  std::filesystem::path folder;      // The working folder. Also takes its temporary files.
  std::optional<double> timeout_seconds;
};

struct ProcessResult {
  bool ok() const { return status == 0 && signal == 0 && !timed_out; }

  int status = 0;
  int signal = 0;  // The one that ended it, if any.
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
