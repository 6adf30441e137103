// The running program and its surroundings.
#ifndef OS_PROGRAM_H_
#define OS_PROGRAM_H_

#include <cstdint>
#include <span>

namespace sprat::os {

enum class Family : uint8_t { kLinux, kMacOs, kWindows };

Family ThisFamily();
int64_t ProcessId();

// Makes the standard streams pass bytes unchanged, and a terminal show UTF-8. Makes a write past a
// limit on files' sizes fail, like one to a full disk.
void PrepareStreams();
bool StandardErrorIsTerminal();

// The signals that ask a program to end.
std::span<const int> EndingSignals();

}  // namespace sprat::os

#endif  // OS_PROGRAM_H_
