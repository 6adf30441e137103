#include "os/child.h"

#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <sstream>

#include "os/windows/handle.h"

namespace sprat::os {
namespace {

namespace fs = std::filesystem;

// Statuses from here up are exceptions that nothing caught.
constexpr DWORD kFirstCrash = 0xC0000000;

// A program splits its own command line. Backslashes are special only before a quote.
std::string CommandLine(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += line.empty() ? "\"" : " \"";
    size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\') += '"';
  }
  return line;
}

std::wstring Wide(const std::string& text) { return fs::path(text).native(); }

// Each NAME=value ends with a NUL.
std::wstring EnvironmentWith(const std::map<std::string, std::string>& variables) {
  std::wstring block;
  for (const auto& [name, value] : variables) block += Wide(name) + L'=' + Wide(value) + L'\0';
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  for (const wchar_t* entry = own.get(); *entry != 0; entry += std::wcslen(entry) + 1) {
    const fs::path name(entry, entry + std::wcscspn(entry, L"="));
    if (!variables.contains(name.string())) block.append(entry) += L'\0';
  }
  return block;
}

Handle OpenForChild(const fs::path& path, DWORD access, DWORD creation) {
  SECURITY_ATTRIBUTES inherited = {sizeof(inherited), nullptr, TRUE};
  return Own(CreateFileW(path.c_str(), access,
                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                         creation, FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace

// Unlike the system's own search, this never tries the working folder.
fs::path FindOnPath(const std::string& name) {
  const char* folders = std::getenv("PATH");
  std::istringstream list(folders != nullptr ? folders : "");
  for (std::string folder; std::getline(list, folder, ';');) {
    std::erase(folder, '"');
    fs::path path = fs::path(folder) / (name + ".exe");
    std::error_code missing;
    if (!folder.empty() && fs::is_regular_file(path, missing)) return path;
  }
  return {};
}

struct Child::State {
  Handle job;  // Closing it kills all that is in it, even if this program was killed.
  Handle process;
};

Child::Child(const Spec& spec) : state_(std::make_unique<State>()) {
  state_->job = Own(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  Expect(SetInformationJobObject(state_->job.get(), JobObjectExtendedLimitInformation, &limits,
                                 sizeof(limits)) != 0);

  const Handle input = OpenForChild("NUL", GENERIC_READ, OPEN_EXISTING);
  const Handle log = OpenForChild(spec.log, GENERIC_WRITE, CREATE_ALWAYS);
  STARTUPINFOW start = {};
  start.cb = sizeof(start);
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = input.get();
  start.hStdOutput = start.hStdError = log.get();
  // It must be in the job before it can start children of its own.
  PROCESS_INFORMATION made;
  Expect(CreateProcessW(Wide(spec.command[0]).c_str(), Wide(CommandLine(spec.command)).data(),
                        nullptr, nullptr, TRUE,
                        CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | CREATE_NEW_PROCESS_GROUP,
                        EnvironmentWith(spec.variables).data(), spec.folder.c_str(), &start,
                        &made) != 0);
  state_->process = Own(made.hProcess);
  AssignProcessToJobObject(state_->job.get(), made.hProcess);
  ResumeThread(Own(made.hThread).get());
}

// Its folder cannot be removed until it has gone.
Child::~Child() {
  Kill();
  WaitForSingleObject(state_->process.get(), INFINITE);
}

std::optional<Ending> Child::Poll() {
  if (WaitForSingleObject(state_->process.get(), 0) == WAIT_TIMEOUT) return std::nullopt;
  DWORD status = 0;
  GetExitCodeProcess(state_->process.get(), &status);
  if (status < kFirstCrash) return Ending{static_cast<int>(status), ""};
  char text[32];
  std::snprintf(text, sizeof(text), "exception %#lx", status);
  return Ending{0, text};
}

void Child::AskToStop() {
  GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, GetProcessId(state_->process.get()));
}

void Child::Kill() {
  TerminateJobObject(state_->job.get(), 1);
  TerminateProcess(state_->process.get(), 1);
}

}  // namespace sprat::os
