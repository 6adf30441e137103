// How each target's firmware is built and where it runs.
#ifndef TOOLKIT_EMULATOR_BOARD_H_
#define TOOLKIT_EMULATOR_BOARD_H_

#include <cstdint>
#include <string>
#include <vector>

#include "sprat/base/target.h"
#include "toolkit/system/process.h"

namespace sprat {

enum class Architecture : uint8_t { kHosted, kArm, kRiscV };

struct MemoryRange {
  uint32_t origin = 0;
  uint32_t bytes = 0;
};

struct Board {
  bool emulated() const { return architecture != Architecture::kHosted; }
  // A program of the toolchain, such as "gcc" or "objdump".
  Program Tool(const std::string& name) const;
  Program Emulator() const;
  // The files of boards/ that every firmware links.
  std::vector<std::string> Sources() const;

  Target target;
  Architecture architecture;
  const char* cpu_flags;
  const char* machine;  // QEMU's name for it.
  MemoryRange code;
  MemoryRange data;
};

const Board& BoardFor(Target target);

}  // namespace sprat

#endif  // TOOLKIT_EMULATOR_BOARD_H_
