#include "toolkit/system/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <list>
#include <sstream>
#include <thread>

#include "compiler/error.h"
#include "toolkit/system/interrupt.h"

namespace sprat {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMaxOutputBytes = size_t{1} << 28;
// Between asking a process to stop and killing it.
constexpr double kGraceSeconds = 3;
constexpr int kPollMilliseconds = 50;

[[noreturn]] void FailToStart(const ProcessSpec& spec) {
  throw Error(
      fmt::format("cannot start {}: {}", spec.command[0], std::generic_category().message(errno)));
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// Messages are parsed, so they must not be translated.
std::vector<std::string> Environment(const ProcessSpec& spec) {
  std::vector<std::string> variables = {"LC_ALL=C", "TMPDIR=" + spec.folder.string()};
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view variable = *next;
    if (!variable.starts_with("LC_ALL=") && !variable.starts_with("TMPDIR=")) {
      variables.emplace_back(variable);
    }
  }
  return variables;
}

// A child in a process group of its own, so that its children can be stopped with it.
class Child {
 public:
  Child(const ProcessSpec& spec, ProcessResult* result) : spec_(spec), result_(result) {
    std::vector<std::string> command = spec.command;
    std::vector<std::string> environment = Environment(spec);
    const std::vector<char*> arguments = Pointers(command);
    const std::vector<char*> variables = Pointers(environment);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) FailToStart(spec);
    id_ = fork();
    if (id_ == 0) Become(arguments.data(), variables.data(), ends[1]);
    close(ends[1]);
    output_ = ends[0];
    if (id_ < 0) {
      close(output_);
      FailToStart(spec);
    }
    setpgid(id_, id_);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (id_ > 0) {
      kill(-id_, SIGKILL);
      Reap();
    }
    close(output_);
  }

  int output() const { return output_; }

  // Takes what it has printed, and minds its deadline. Returns whether it has ended.
  bool Attend() {
    StopIfLate();
    pollfd ready = {output_, POLLIN, 0};
    if (poll(&ready, 1, 0) <= 0) return false;
    char block[1 << 16];
    const ssize_t count = read(output_, block, sizeof(block));
    if (count > 0 && result_->output.size() < kMaxOutputBytes) result_->output.append(block, count);
    if (count == 0) Reap();
    return count == 0;
  }

 private:
  [[noreturn]] void Become(char* const* arguments, char* const* variables, int output) const {
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // In case this program is killed outright.
#endif
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    if (chdir(spec_.folder.c_str()) == 0) execve(arguments[0], arguments, variables);
    _exit(127);
  }

  void StopIfLate() {
    if (!spec_.timeout_seconds) return;
    const double late =
        std::chrono::duration<double>(Clock::now() - start_).count() - *spec_.timeout_seconds;
    if (late < 0) return;
    if (!result_->timed_out || late > kGraceSeconds) {
      kill(-id_, result_->timed_out ? SIGKILL : SIGTERM);
    }
    result_->timed_out = true;
  }

  void Reap() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    result_->status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    result_->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

  const ProcessSpec& spec_;
  ProcessResult* result_;
  Clock::time_point start_ = Clock::now();
  pid_t id_ = 0;
  int output_ = -1;
};

}  // namespace

std::filesystem::path FindProgram(const Program& program) {
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path path = std::filesystem::path(folder) / program.name;
    if (access(path.c_str(), X_OK) == 0 && !is_directory(path)) return absolute(path);
  }
  throw Error(fmt::format("{} is not installed; on Debian or Ubuntu, run: sudo apt-get install {}",
                          program.name, program.package));
}

std::vector<ProcessResult> RunProcesses(const std::vector<ProcessSpec>& specs) {
  const InterruptDeferral deferral;
  const size_t most_at_once = std::max(1U, std::thread::hardware_concurrency());
  std::vector<ProcessResult> results(specs.size());
  std::list<Child> children;
  for (size_t next = 0; next < specs.size() || !children.empty();) {
    for (; next < specs.size() && children.size() < most_at_once; ++next) {
      children.emplace_back(specs[next], &results[next]);
    }
    std::vector<pollfd> outputs;
    for (const Child& child : children) outputs.push_back({child.output(), POLLIN, 0});
    poll(outputs.data(), outputs.size(), kPollMilliseconds);
    ThrowIfInterrupted();
    children.remove_if([](Child& child) { return child.Attend(); });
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
