#include "cli/command.h"

#include <cstdio>

#include "compiler/error.h"
#include "toolkit/text/quantity.h"

namespace sprat {

void Arguments::Add(const ArgumentSpec& spec, std::string* value) {
  Add(spec, [value](const std::string& text) { *value = text; });
}

void Arguments::Add(ArgumentSpec spec, std::vector<std::string>* values) {
  spec.repeats = true;
  Add(spec, [values](const std::string& text) { values->push_back(text); });
}

void Arguments::Add(const ArgumentSpec& spec, uint32_t* value) {
  Add(spec, [value](const std::string& text) { *value = ParseSize(text); });
}

void Arguments::Add(const ArgumentSpec& spec, std::optional<uint32_t>* value) {
  Add(spec, [value](const std::string& text) { *value = ParseSize(text); });
}

void Arguments::Add(const ArgumentSpec& spec, double* value) {
  Add(spec, [value](const std::string& text) { *value = ParseNumber(text); });
}

std::vector<CommandEntry>& Commands() {
  static std::vector<CommandEntry> commands;
  return commands;
}

void Print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

void Warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    std::fprintf(stderr, "sprat: warning: %s\n", warning.c_str());
  }
}

int BadUsage(const std::string& message) {
  std::fprintf(stderr, "sprat: %s\n", message.c_str());
  return kExitUsage;
}

}  // namespace sprat
