// Shell completion scripts for the sprat command, from a description of its subcommands.
#ifndef TOOLKIT_TEXT_COMPLETION_H_
#define TOOLKIT_TEXT_COMPLETION_H_

#include <string>
#include <vector>

namespace sprat {

struct ArgumentOutline {
  std::vector<std::string> names;  // "-o" and "--output". Empty for a positional argument.
  std::string help;
  std::string value_name;            // Empty for a flag. DIR completes to folders.
  std::vector<std::string> choices;  // Plain words. Without any, a value completes to files.
  bool repeats = false;
};

struct CommandOutline {
  std::string name;
  std::string summary;
  std::vector<ArgumentOutline> options;
  std::vector<ArgumentOutline> positionals;
};

std::string BashCompletion(const std::vector<CommandOutline>& commands);
std::string ZshCompletion(const std::vector<CommandOutline>& commands);
std::string FishCompletion(const std::vector<CommandOutline>& commands);

}  // namespace sprat

#endif  // TOOLKIT_TEXT_COMPLETION_H_
