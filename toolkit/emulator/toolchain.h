// The programs and start-up code that a core's firmware needs.
#ifndef TOOLKIT_EMULATOR_TOOLCHAIN_H_
#define TOOLKIT_EMULATOR_TOOLCHAIN_H_

#include <string>
#include <vector>

#include "compiler/target/machine.h"
#include "toolkit/system/process.h"

namespace sprat {

inline constexpr Packages kNativeCompiler = {"g++", "gcc", "BrechtSanders.WinLibs.POSIX.UCRT"};

// A program of the core's toolchain, such as "gcc" or "objdump".
Program ToolFor(const Core& core, const std::string& name);

// What objdump prints with these options.
std::string DumpImage(const Core& core, const std::filesystem::path& image,
                      const std::string& options);

// For an emulated core.
Program EmulatorFor(const Core& core);
std::vector<std::string> EmulatorFlagsFor(const Core& core);

// The files of boards/ that every firmware links.
std::vector<std::string> StartUpSourcesFor(const Core& core);

}  // namespace sprat

#endif  // TOOLKIT_EMULATOR_TOOLCHAIN_H_
