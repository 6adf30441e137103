// Names as text: those in a model, and those of targets and goals.
#ifndef TOOLKIT_TEXT_NAMES_H_
#define TOOLKIT_TEXT_NAMES_H_

#include <string>
#include <string_view>

#include "compiler/bytes.h"
#include "sprat/base/target.h"

namespace sprat {

// Untrusted text made safe for a terminal: control characters and invalid UTF-8 become \xNN.
std::string Printable(std::string_view text);

// Both throw an Error that lists the choices.
Target ParseTarget(std::string_view name);
Goal ParseGoal(std::string_view name);

// All of them, separated by commas.
std::string TargetNames();
const char* GoalName(Goal goal);

}  // namespace sprat

#endif  // TOOLKIT_TEXT_NAMES_H_
