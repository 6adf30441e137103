#include "os/plugin.h"

namespace sprat::os {

// A DLL names the program that it imports from, and MinGW's linker reads the exports there.
PluginRecipe PluginRecipeFor(const std::filesystem::path& program) {
  return {"gcc", "plugin.dll", {"-shared", "-static", program.string()}};
}

}  // namespace sprat::os
