#include "os/plugin.h"

#include "os/program.h"

namespace sprat::os {

PluginRecipe PluginRecipeFor(const std::filesystem::path& /*program*/) {
  PluginRecipe recipe = {"cc", "plugin.so", {"-shared", "-fPIC"}};
  if (ThisFamily() == Family::kMacOs) recipe.flags.emplace_back("-Wl,-undefined,dynamic_lookup");
  return recipe;
}

}  // namespace sprat::os
