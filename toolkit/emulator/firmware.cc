#include "toolkit/emulator/firmware.h"

#include <fmt/core.h>

#include <sstream>

#include "boards/board.h"
#include "compiler/error.h"
#include "toolkit/emulator/cycle_model.h"
#include "toolkit/emulator/toolchain.h"
#include "toolkit/files/file.h"

namespace sprat {
namespace {

constexpr std::string_view kFaultMark = "\nfault:";
constexpr const char* kTalliesFile = "tallies.txt";

// `cause` is Arm's CFSR, RISC-V's mcause or Xtensa's EXCCAUSE.
std::string FaultName(Architecture architecture, uint32_t cause) {
  if (architecture == Architecture::kXtensa) {
    return cause == 9   ? "an unaligned access"
           : cause == 0 ? "an undefined instruction"
                        : "a bad address";
  }
  const bool arm = architecture == Architecture::kArm;
  if (arm ? (cause & 1U << 24) != 0 : cause == 4 || cause == 6) return "an unaligned access";
  if (arm ? (cause & 0xF0000) != 0 : cause == 2 || cause == 3) return "an undefined instruction";
  if (arm ? (cause & 0xFFFF) != 0 : cause <= 7) return "a bad address";
  return fmt::format("cause {:#x}", cause);
}

std::string Place(const Image& image, uint32_t address) {
  const std::string function = image.FunctionAt(address);
  return fmt::format("at {:#x}{}", address, function.empty() ? "" : " in " + function);
}

// In QEMU's options a comma is written twice.
std::string OptionValue(const std::string& text) {
  std::string value;
  for (const char c : text) value.append(c == ',' ? 2 : 1, c);
  return value;
}

// The arguments that boards/qemu/plugin.c takes for a board.
std::string BoardArguments(const FlashTiming& flash, const Image& image) {
  const auto range = [&image](const char* section) {
    return fmt::format("{}:{}", image.Section(section).origin, image.Section(section).bytes);
  };
  std::string arguments =
      fmt::format(",board={},text={},constants={},flash={}:{}:{},cache={}:{}", range(".board"),
                  range(".text"), range(".rodata"), flash.read_bytes, flash.line_bytes,
                  flash.wait_cycles, flash.code_cache.bytes, flash.code_cache.ways);
  if (flash.data_cache) {
    arguments += fmt::format(",data_cache={}:{}", flash.data_cache->bytes, flash.data_cache->ways);
  }
  return arguments;
}

}  // namespace

Firmware::Firmware(Machine machine, FileSet sources) : machine_(std::move(machine)) {
  const Core& core = machine_.core;
  if (core.emulated()) emulator_ = FindProgram(EmulatorFor(core));
  if (core.timed) plugin_ = BuildPlugin(emulator_, folder_.path());
  program_ = BuildFirmware(core, std::move(sources), folder_.path());
  if (core.bare()) image_.emplace(core, program_);
  if (core.timed) disassembly_.emplace(core, program_);
}

Execution Firmware::Run(const FileSet& files, double timeout_seconds) const {
  const TemporaryFolder folder;
  WriteFiles(folder.path(), files);
  const ProcessResult result = RunProcess({Command(), folder.path(), timeout_seconds});

  Execution execution{result.status, result.output};
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    const std::string name = entry.path().filename().string();
    if (entry.is_regular_file() && !files.contains(name)) execution.files[name] = ReadFile(entry);
  }
  const std::string tallies = std::move(execution.files[kTalliesFile]);
  execution.files.erase(kTalliesFile);
  ExpectCleanExit(result, tallies, timeout_seconds);
  Charge(tallies, execution);
  return execution;
}

std::vector<std::string> Firmware::Command() const {
  const Core& core = machine_.core;
  if (!core.emulated()) return {program_.string()};
  if (!image_) return {emulator_.string(), program_.string()};
  // clang-format off
  std::vector<std::string> command = {
      emulator_.string(), "-machine", core.platform.qemu_machine, "-kernel", program_.string(),
      "-semihosting", "-nodefaults", "-no-reboot", "-display", "none", "-nic", "none"};
  // clang-format on
  for (std::string& flag : EmulatorFlagsFor(core)) command.push_back(std::move(flag));
  if (!core.timed) return command;
  std::string plugin = fmt::format("file={},meter={}", OptionValue(plugin_.string()),
                                   image_->AddressOf("board_meter"));
  if (machine_.board) plugin += BoardArguments(machine_.board->flash, *image_);
  command.insert(command.end(), {"-plugin", plugin});
  return command;
}

void Firmware::ExpectCleanExit(const ProcessResult& result, const std::string& tallies,
                               double timeout_seconds) const {
  const std::string subject = fmt::format("the firmware for {}", machine_.name());
  uint32_t address = 0;
  if (result.timed_out) {
    const bool located = image_ && std::istringstream(tallies) >> address;
    throw Error(
        fmt::format("{} was stopped after {} s{}; if it is slow and not hung, raise --timeout",
                    subject, timeout_seconds, located ? ", " + Place(*image_, address) : ""));
  }
  if (const size_t mark = result.output.rfind(kFaultMark);
      image_ && result.status == kBoardFaultStatus && mark != std::string::npos) {
    uint32_t cause = 0;
    std::istringstream(result.output.substr(mark + kFaultMark.size())) >> std::hex >> address >>
        cause;
    throw Error(fmt::format("{} faulted on {} {}", subject,
                            FaultName(machine_.core.platform.architecture, cause),
                            Place(*image_, address)));
  }
  if (!result.crash.empty()) {
    throw Error(fmt::format("{} crashed ({})\n{}", subject, result.crash, result.output));
  }
  if (disassembly_ && tallies.empty()) {
    throw Error(
        fmt::format("{} could not run {}:\n{}", emulator_.string(), subject, result.output));
  }
}

void Firmware::Charge(const std::string& tallies, Execution& execution) const {
  if (!image_ || !disassembly_) return;
  execution.function_bytes = image_->FunctionBytes();
  std::istringstream lines(tallies.substr(tallies.find('\n') + 1));
  uint32_t account = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  StraightRun run;
  Waits waits;
  while (lines >> account >> begin >> end >> run.executions >> run.jumps >> waits.code >>
         waits.data >> waits.unaligned) {
    if (image_->IsBoardCode(begin)) continue;
    const std::vector<Instruction> instructions = disassembly_->InstructionsIn(begin, end);
    run.instructions = instructions;
    execution.accounts[account][image_->FunctionAt(begin)] +=
        {run.executions * instructions.size(),
         ModelCycles(machine_.core.timing, run) + waits.total(), waits};
  }
}

}  // namespace sprat
