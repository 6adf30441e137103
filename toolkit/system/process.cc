#include "toolkit/system/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <thread>

#include "compiler/error.h"
#include "os/child.h"
#include "os/program.h"
#include "toolkit/files/file.h"
#include "toolkit/system/interrupt.h"
#include "toolkit/system/temporary_folder.h"

namespace sprat {
namespace {

using Clock = std::chrono::steady_clock;

// Between asking a process to stop and killing it.
constexpr double kGraceSeconds = 3;
constexpr std::chrono::milliseconds kPollInterval(2);

os::Child Start(const ProcessSpec& spec, const std::filesystem::path& log) {
  const std::string folder = spec.folder.string();
  try {
    // Messages are parsed, so they must not be translated.
    return os::Child(
        {spec.command, spec.folder, log, {{"LC_ALL", "C"}, {"TMPDIR", folder}, {"TMP", folder}}});
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot start {}: {}", spec.command[0], error.code().message()));
  }
}

// A child with a deadline.
class Job {
 public:
  Job(const ProcessSpec& spec, std::filesystem::path log, ProcessResult* result)
      : timeout_seconds_(spec.timeout_seconds),
        log_(std::move(log)),
        result_(result),
        child_(Start(spec, log_)) {}

  // Returns whether it has ended, and then fills in the result.
  bool Attend() {
    std::optional<os::Ending> ending = child_.Poll();
    if (!ending) {
      StopIfLate();
      return false;
    }
    result_->status = ending->status;
    result_->crash = std::move(ending->crash);
    result_->output = ReadFile(log_);
    return true;
  }

 private:
  void StopIfLate() {
    if (!timeout_seconds_) return;
    const double late =
        std::chrono::duration<double>(Clock::now() - start_).count() - *timeout_seconds_;
    if (late < 0) return;
    // When asked, the emulator first writes down where the firmware was.
    if (!result_->timed_out) child_.AskToStop();
    if (late > kGraceSeconds) child_.Kill();
    result_->timed_out = true;
  }

  std::optional<double> timeout_seconds_;
  std::filesystem::path log_;
  ProcessResult* result_;
  Clock::time_point start_ = Clock::now();
  os::Child child_;
};

}  // namespace

std::string Packages::HowToInstall() const {
  switch (os::ThisFamily()) {
    case os::Family::kMacOs:
      if (!homebrew.empty()) return fmt::format("with Homebrew, run: brew install {}", homebrew);
      return fmt::format("use Sprat in a container of Debian, after: apt-get install {}", debian);
    case os::Family::kWindows:
      if (!winget.empty()) return fmt::format("put it on PATH after: winget install {}", winget);
      return fmt::format("use Sprat under WSL, after: sudo apt-get install {}", debian);
    case os::Family::kLinux:
      break;
  }
  return fmt::format("on Debian or Ubuntu, run: sudo apt-get install {}", debian);
}

std::filesystem::path FindProgram(const Program& program) {
  const std::filesystem::path path = os::FindOnPath(program.name);
  if (!path.empty()) return absolute(path);
  throw MissingProgram(
      fmt::format("{} is not installed; {}", program.name, program.packages.HowToInstall()));
}

std::vector<ProcessResult> RunProcesses(const std::vector<ProcessSpec>& specs) {
  const InterruptDeferral deferral;
  const TemporaryFolder logs;
  const size_t most_at_once = std::max(1U, std::thread::hardware_concurrency());
  std::vector<ProcessResult> results(specs.size());
  std::list<Job> children;
  for (size_t next = 0; next < specs.size() || !children.empty();) {
    for (; next < specs.size() && children.size() < most_at_once; ++next) {
      children.emplace_back(specs[next], logs.path() / std::to_string(next), &results[next]);
    }
    std::this_thread::sleep_for(kPollInterval);
    ThrowIfInterrupted();
    children.remove_if([](Job& job) { return job.Attend(); });
  }
  return results;
}

ProcessResult RunProcess(const ProcessSpec& spec) { return RunProcesses({spec})[0]; }

std::string OutputOf(const ProcessSpec& spec) {
  ProcessResult result = RunProcess(spec);
  if (!result.ok()) throw Error(fmt::format("{} failed:\n{}", spec.command[0], result.output));
  return std::move(result.output);
}

}  // namespace sprat
