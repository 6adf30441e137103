#ifndef OS_PLUGIN_H_
#define OS_PLUGIN_H_

#include <filesystem>
#include <string>
#include <vector>

namespace sprat::os {

// How to build a library of C that a program loads, and that calls back into the program.
struct PluginRecipe {
  std::string compiler;
  std::string file_name;
  std::vector<std::string> flags;  // They follow the sources.
};

PluginRecipe PluginRecipeFor(const std::filesystem::path& program);

}  // namespace sprat::os

#endif  // OS_PLUGIN_H_
