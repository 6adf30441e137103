// Each generated folder carries its own copy of the runtime's sources. With their definitions
// weak, a firmware can link any number of such folders, and keeps one copy of each function.
#ifndef COMPILER_EMIT_WEAK_DEFINITIONS_H_
#define COMPILER_EMIT_WEAK_DEFINITIONS_H_

#include <string>
#include <string_view>

namespace sprat {

// Marks each function with external linkage in `source`, and each constant that its `header` names.
// This is no C++ parser: it understands the runtime's own style, and a test links all of that
// twice.
std::string WeakenDefinitions(std::string_view source, std::string_view header);

}  // namespace sprat

#endif  // COMPILER_EMIT_WEAK_DEFINITIONS_H_
