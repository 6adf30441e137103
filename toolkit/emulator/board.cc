#include "toolkit/emulator/board.h"

#include <algorithm>

namespace sprat {
namespace {

using enum Architecture;

constexpr uint32_t kMiB = 1 << 20;

// clang-format off
constexpr Board kBoards[] = {
    {Target::kHost, kHosted, "", "", {}, {}},
    {Target::kGeneric, kHosted, "", "", {}, {}},
    // QEMU has no M0+ with enough memory. An M3 runs the same instructions.
    {Target::kCortexM0Plus, kArm, "-mcpu=cortex-m0plus -mthumb -mfloat-abi=soft",
     "mps2-an385", {0, 4 * kMiB}, {0x21000000, 16 * kMiB}},
    {Target::kCortexM3, kArm, "-mcpu=cortex-m3 -mthumb -mfloat-abi=soft",
     "mps2-an385", {0, 4 * kMiB}, {0x21000000, 16 * kMiB}},
    {Target::kCortexM4, kArm, "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16",
     "mps2-an386", {0, 4 * kMiB}, {0x21000000, 16 * kMiB}},
    {Target::kCortexM7, kArm, "-mcpu=cortex-m7 -mthumb -mfloat-abi=hard -mfpu=fpv5-d16",
     "mps2-an500", {0, 4 * kMiB}, {0x60000000, 16 * kMiB}},
    {Target::kCortexM33, kArm, "-mcpu=cortex-m33 -mthumb -mfloat-abi=hard -mfpu=fpv5-sp-d16",
     "mps2-an505", {0x10000000, 4 * kMiB}, {0x80000000, 16 * kMiB}},
    {Target::kCortexM55, kArm, "-mcpu=cortex-m55 -mthumb -mfloat-abi=hard",
     "mps3-an547", {0, kMiB / 2}, {0x60000000, 256 * kMiB}},
    {Target::kRv32imc, kRiscV, "-march=rv32imc -mabi=ilp32 --specs=picolibc.specs",
     "virt", {0x80000000, 4 * kMiB}, {0x80400000, 120 * kMiB}},
};
// clang-format on
static_assert(std::size(kBoards) == kTargetCount);

}  // namespace

Program Board::Tool(const std::string& name) const {
  if (architecture == kArm) {
    return {"arm-none-eabi-" + name,
            "gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib"};
  }
  if (architecture == kRiscV) {
    return {"riscv64-unknown-elf-" + name, "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf"};
  }
  return {name, "g++"};
}

Program Board::Emulator() const {
  if (architecture == kArm) return {"qemu-system-arm", "qemu-system-arm"};
  return {"qemu-system-riscv32", "qemu-system-misc"};
}

std::vector<std::string> Board::Sources() const {
  if (!emulated()) return {"boards/hosted/board.c"};
  return {"boards/qemu/board.c",
          architecture == kArm ? "boards/cortex_m/start.S" : "boards/riscv/start.S"};
}

const Board& BoardFor(Target target) { return *std::ranges::find(kBoards, target, &Board::target); }

}  // namespace sprat
