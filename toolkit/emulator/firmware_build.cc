#include "toolkit/emulator/firmware_build.h"

#include <fmt/format.h>

#include <cstdio>
#include <set>
#include <sstream>

#include "compiler/embedded_files.h"
#include "compiler/error.h"
#include "os/plugin.h"
#include "toolkit/emulator/toolchain.h"
#include "toolkit/files/file.h"
#include "toolkit/system/build_cache.h"
#include "toolkit/system/temporary_folder.h"

namespace sprat {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPluginSource = "boards/qemu/plugin.c";

void Append(std::vector<std::string>& command, const std::string& words) {
  std::istringstream stream(words);
  for (std::string word; stream >> word;) command.push_back(word);
}

// Adds `path` and every file of the set that it may include. Conditions are not evaluated.
void CollectIncludes(const FileSet& files, const std::string& path, std::set<std::string>& found) {
  const auto file = files.find(path);
  if (file == files.end() || !found.insert(path).second) return;
  const std::string_view text = file->second;
  for (const std::string_view directive : {"include", ".incbin"}) {
    for (size_t at = text.find(directive); at != std::string_view::npos;
         at = text.find(directive, at + 1)) {
      const size_t open = text.find_first_not_of(" \t\\", at + directive.size());
      if (open == std::string_view::npos || (text[open] != '"' && text[open] != '<')) continue;
      const std::string name(
          text.substr(open + 1, text.find_first_of("\">\\\n", open + 1) - open - 1));
      CollectIncludes(files, name, found);
      CollectIncludes(
          files, (fs::path(path).parent_path() / name).lexically_normal().generic_string(), found);
    }
  }
}

void AddBoardFiles(const Core& core, FileSet& files) {
  for (const std::string& path : StartUpSourcesFor(core)) AddEmbeddedFile(path, files);
  for (const EmbeddedFile& file : EmbeddedFiles()) {
    if (file.path.starts_with("boards/") &&
        (file.path.ends_with(".h") || file.path.ends_with(".ld"))) {
      files.emplace(file.path, file.text);
    }
  }
  files["memory.ld"] = fmt::format(
      "MEMORY {{\n  CODE : ORIGIN = {:#x}, LENGTH = {:#x}\n  DATA : ORIGIN = {:#x}, LENGTH = "
      "{:#x}\n}}\n",
      core.platform.code.origin, core.platform.code.bytes, core.platform.data.origin,
      core.platform.data.bytes);
}

class Builder {
 public:
  Builder(const Core& core, const FileSet& files, fs::path folder)
      : core_(core), files_(files), folder_(std::move(folder)) {
    Append(compiler_, core.platform.cpu_flags);
    compiler_.insert(compiler_.begin(), FindProgram(ToolFor(core, "gcc")).string());
    toolchain_.Add(OutputOf({{compiler_[0], "--version"}, folder_}));
  }

  // Returns the objects' paths.
  std::vector<std::string> CompileAll() const {
    std::vector<std::string> objects;
    std::vector<ProcessSpec> jobs;
    std::vector<CacheKey> keys;
    for (const auto& [path, text] : files_) {
      if (!path.ends_with(".c") && !path.ends_with(".cc") && !path.ends_with(".S")) continue;
      objects.push_back(path + ".o");
      const std::vector<std::string> command = CompileCommand(path, objects.back());
      const CacheKey key = KeyOf(path, command);
      if (FetchFromCache(key, folder_ / objects.back())) continue;
      jobs.push_back({command, folder_});
      keys.push_back(key);
    }
    const std::vector<ProcessResult> results = RunProcesses(jobs);
    for (size_t i = 0; i < jobs.size(); ++i) {
      ExpectSuccess(results[i]);
      StoreInCache(keys[i], folder_ / jobs[i].command.back());
    }
    return objects;
  }

  fs::path Link(const std::vector<std::string>& objects) const {
    std::vector<std::string> command = compiler_;
    command.insert(command.end(), objects.begin(), objects.end());
    Append(command, "-Wl,--gc-sections -o image.elf");
    if (core_.bare()) Append(command, "-nostartfiles -T boards/qemu/image.ld");
    Append(command, core_.platform.link_flags);
    const ProcessResult result = RunProcess({command, folder_});
    if (!result.ok() && result.output.find("overflowed by") != std::string::npos) {
      throw Error(
          fmt::format("the firmware does not fit the emulator's {} machine, which has {} KiB for "
                      "code and {} MiB "
                      "for constants and RAM; `sprat profile` can still predict its cost",
                      core_.platform.qemu_machine, core_.platform.code.bytes >> 10,
                      core_.platform.data.bytes >> 20));
    }
    ExpectSuccess(result);
    return folder_ / "image.elf";
  }

 private:
  std::vector<std::string> CompileCommand(const std::string& source,
                                          const std::string& object) const {
    std::vector<std::string> command = compiler_;
    Append(command, "-O2 -ffunction-sections -fdata-sections -I.");
    if (source.ends_with(".cc")) Append(command, "-std=c++17 -fno-exceptions -fno-rtti");
    // Keeps the board from linking C library routines, which count as the application's.
    if (source.starts_with("boards/")) Append(command, "-fno-tree-loop-distribute-patterns");
    command.insert(command.end(), {"-c", source, "-o", object});
    return command;
  }

  CacheKey KeyOf(const std::string& source, const std::vector<std::string>& command) const {
    CacheKey key = toolchain_;
    for (size_t i = 1; i < command.size(); ++i) key.Add(command[i]);
    std::set<std::string> inputs;
    CollectIncludes(files_, source, inputs);
    for (const std::string& path : inputs) key.Add(path).Add(files_.at(path));
    return key;
  }

  void ExpectSuccess(const ProcessResult& result) const {
    if (result.ok()) return;
    // A compiler without its C library fails only here.
    throw Error(fmt::format(
        "the firmware for {} did not build (if the compiler lacks its library, {}):\n{}",
        core_.name, ToolFor(core_, "gcc").packages.HowToInstall(), result.output.substr(0, 4000)));
  }

  const Core& core_;
  const FileSet& files_;
  fs::path folder_;
  std::vector<std::string> compiler_;
  CacheKey toolchain_;
};

}  // namespace

void AddEmbeddedFile(const std::string& path, FileSet& files) {
  const EmbeddedFile* file = FindEmbeddedFile(path);
  if (file == nullptr) throw Error(fmt::format("{} is missing from this build of Sprat", path));
  files[path] = file->text;
}

fs::path BuildFirmware(const Core& core, FileSet sources, const fs::path& folder) {
  AddBoardFiles(core, sources);
  const Builder builder(core, sources, folder);
  WriteFiles(folder, sources);
  return builder.Link(builder.CompileAll());
}

GeneratedCode CompileWithLibrary(Bytes model, const CompileOptions& options) {
  GeneratedCode code = Compile(model, options);
  if (!options.library) return code;
  Core core = options.machine.core;
  if (!options.library_flags.empty()) core.platform.cpu_flags = options.library_flags;
  const TemporaryFolder folder;
  const Builder builder(core, code.files, folder.path());
  WriteFiles(folder.path(), code.files);
  std::vector<std::string> command = {FindProgram(ToolFor(core, "ar")).string(), "rcsD",
                                      "library.a"};
  for (std::string& object : builder.CompileAll()) command.push_back(std::move(object));
  OutputOf({command, folder.path()});
  code.files[fmt::format("lib{}.a", options.name)] = ReadFile(folder.path() / "library.a");
  return code;
}

fs::path BuildPlugin(const fs::path& emulator, const fs::path& folder) {
  const std::string version = OutputOf({{emulator.string(), "--version"}, folder});
  FileSet sources;
  CacheKey key = CacheKey().Add(version).Add(emulator.filename().string());
  for (const char* path : {kPluginSource, "boards/qemu/flash_model.h"}) {
    AddEmbeddedFile(path, sources);
    key.Add(sources[path]);
  }
  const os::PluginRecipe recipe = os::PluginRecipeFor(emulator);
  fs::path plugin = folder / recipe.file_name;
  if (FetchFromCache(key, plugin)) return plugin;

  // QEMU 9 stopped loading plugins that declare the first interface. What we use did not change.
  int major = 0;
  std::istringstream(
      version.substr(std::min(version.find_first_of("0123456789"), version.size()))) >>
      major;
  WriteFiles(folder, sources);
  std::vector<std::string> command = {FindProgram({recipe.compiler, kNativeCompiler}).string(),
                                      "-O2",
                                      fmt::format("-DPLUGIN_INTERFACE={}", major >= 9 ? 2 : 1),
                                      "-I.",
                                      kPluginSource,
                                      "-o",
                                      recipe.file_name};
  command.insert(command.end(), recipe.flags.begin(), recipe.flags.end());
  OutputOf({command, folder});
  StoreInCache(key, plugin);
  return plugin;
}

}  // namespace sprat
