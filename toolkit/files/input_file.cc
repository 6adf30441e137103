#include "toolkit/files/input_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/error.h"
#include "toolkit/files/npy.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

std::string ListPorts(const std::vector<PortInfo>& ports) {
  std::string text;
  for (const PortInfo& port : ports) text += "\n  " + Describe(port);
  return text;
}

// The file for each port.
std::vector<std::string> AssignFiles(const std::vector<std::string>& arguments,
                                     const std::vector<PortInfo>& ports) {
  if (arguments.size() != ports.size()) {
    throw Error(
        fmt::format("the model takes {} input{}, but {} given with -i{}", ports.size(),
                    ports.size() == 1 ? "" : "s",
                    arguments.size() == 1 ? "1 was" : fmt::format("{} were", arguments.size()),
                    ListPorts(ports)));
  }
  std::vector<std::string> files(ports.size());
  std::vector<std::string> unnamed;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    std::error_code ignored;
    if (equals == std::string::npos || std::filesystem::exists(argument, ignored)) {
      unnamed.push_back(argument);
      continue;
    }
    const std::string name = argument.substr(0, equals);
    auto port = std::ranges::find(ports, name, &PortInfo::name);
    if (port == ports.end()) port = std::ranges::find(ports, name, &PortInfo::tensor_name);
    if (port == ports.end()) {
      throw Error(fmt::format("the model has no input named '{}'; it takes{}", Printable(name),
                              ListPorts(ports)));
    }
    std::string& file = files[port - ports.begin()];
    if (!file.empty()) throw Error(fmt::format("input '{}' is given twice", Printable(name)));
    file = argument.substr(equals + 1);
  }
  for (const std::string& file : unnamed) *std::ranges::find(files, "") = file;
  return files;
}

}  // namespace

InputFiles ReadInputFiles(const std::vector<std::string>& arguments,
                          const std::vector<PortInfo>& ports) {
  InputFiles inputs;
  for (const std::string& file : AssignFiles(arguments, ports)) {
    inputs.arrays.push_back(ReadNpy(file));
  }
  return inputs;
}

}  // namespace sprat
