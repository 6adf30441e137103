#include "toolkit/emulator/toolchain.h"

namespace sprat {
namespace {

struct Toolchain {
  std::string prefix;
  Packages packages;
  std::string emulator;
  Packages emulator_packages;
  std::vector<std::string> emulator_flags;
  std::vector<std::string> start_up;
};

Toolchain ToolchainOf(const Core& core) {
  switch (core.platform.architecture) {
    case Architecture::kArm:
      return {
          .prefix = "arm-none-eabi-",
          .packages = {"gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib",
                       "--cask gcc-arm-embedded", "Arm.GnuArmEmbeddedToolchain"},
          .emulator = "qemu-system-arm",
          .emulator_packages = {"qemu-system-arm", "qemu", "SoftwareFreedomConservancy.QEMU"},
          .start_up = {"boards/qemu/board.c", "boards/cortex_m/start.S"}};
    case Architecture::kRiscV:
      return {.prefix = "riscv64-unknown-elf-",
              .packages = {"gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf"},
              .emulator = "qemu-system-riscv32",
              .emulator_packages = {"qemu-system-misc"},
              .emulator_flags = {"-bios", "none"},
              .start_up = {"boards/qemu/board.c", "boards/riscv/start.S"}};
    case Architecture::kXtensa:
      return {
          .prefix = "xtensa-lx106-elf-",
          .packages = {"gcc-xtensa-lx106 picolibc-xtensa-lx106-elf"},
          .emulator = "qemu-system-xtensa",
          .emulator_packages = {"qemu-system-misc"},
          .emulator_flags = {"-cpu", "de212"},
          .start_up = {"boards/qemu/board.c", "boards/xtensa/start.S", "boards/xtensa/services.c",
                       "boards/xtensa/integers.c", "boards/xtensa/floats.c"}};
    case Architecture::kAarch64:
      return {.prefix = "aarch64-linux-gnu-",
              .packages = {"g++-aarch64-linux-gnu"},
              .emulator = "qemu-aarch64",
              .emulator_packages = {"qemu-user"},
              .start_up = {"boards/hosted/board.c"}};
    case Architecture::kHosted:
      break;
  }
  return {.packages = kNativeCompiler, .start_up = {"boards/hosted/board.c"}};
}

}  // namespace

Program ToolFor(const Core& core, const std::string& name) {
  const Toolchain toolchain = ToolchainOf(core);
  return {toolchain.prefix + name, toolchain.packages};
}

std::string DumpImage(const Core& core, const std::filesystem::path& image,
                      const std::string& options) {
  std::vector<std::string> command = {FindProgram(ToolFor(core, "objdump")).string(), options,
                                      image.filename().string()};
  if (!core.platform.objdump_flags.empty()) command.push_back(core.platform.objdump_flags);
  return OutputOf({command, image.parent_path()});
}

Program EmulatorFor(const Core& core) {
  const Toolchain toolchain = ToolchainOf(core);
  return {toolchain.emulator, toolchain.emulator_packages};
}

std::vector<std::string> EmulatorFlagsFor(const Core& core) {
  return ToolchainOf(core).emulator_flags;
}

std::vector<std::string> StartUpSourcesFor(const Core& core) { return ToolchainOf(core).start_up; }

}  // namespace sprat
