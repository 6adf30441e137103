#include "toolkit/export/layouts.h"

#include <fmt/core.h>

#include "compiler/emit/c_text.h"

namespace sprat {
namespace {

PackageFiles SourcesInSrc(const PackageContents& contents) {
  PackageFiles files;
  for (const auto& [path, text] : contents.sources) files["src/" + path] = text;
  return files;
}

// Sets the CMake variable `sources`. Options on a file come last on the command line, and so win
// over the SDK's own -Os and language standard.
std::string SourceList(const PackageContents& contents) {
  std::string cxx;
  std::string others;
  for (const auto& [path, text] : contents.sources) {
    if (path.ends_with(".cc")) cxx += "\n  src/" + path;
    if (path.ends_with(".S") || path.ends_with(".c")) others += "\n  src/" + path;
  }
  return fmt::format("set(cxx_sources{})\nset(sources ${{cxx_sources}}{})\n", cxx, others);
}

constexpr std::string_view kSourceOptions =
    "set_source_files_properties(${cxx_sources} PROPERTIES\n"
    "  COMPILE_OPTIONS \"-O2;-std=gnu++17;-fno-exceptions;-fno-rtti\")\n";

std::string ModelSketch(const PackageContents& contents) {
  const std::string macro = ToUpper(contents.name);
  std::string regions;
  for (uint32_t i = 0; i < contents.regions; ++i) {
    regions += fmt::format(
        "  alignas(16) static uint8_t region{2}[{1}_REGION_{2}_BYTES + 1];\n"
        "  {0}_set_region(arena, {2}, region{2});\n",
        contents.name, macro, i);
  }
  return fmt::format(R"(// Runs the model once a second, and prints how long it took.
#include <{0}.h>

alignas(16) static uint8_t arena[{1}_ARENA_BYTES];
static int status;

void setup() {{
  Serial.begin(115200);
{2}  status = {0}_init(arena);
}}

void loop() {{
  // Write your data to {0}_input(arena, 0) here. {0}.h gives its type and shape.
  const unsigned long start = micros();
  if (status == 0) status = {0}_invoke(arena);
  const unsigned long elapsed = micros() - start;
  // The result is at {0}_output(arena, 0).
  Serial.print(status == 0 ? "microseconds: " : "error: ");
  Serial.println(status == 0 ? elapsed : static_cast<unsigned long>(status));
  delay(1000);
}}
)",
                     contents.name, macro, regions);
}

}  // namespace

PackageFiles ArduinoLibrary(const PackageContents& contents) {
  PackageFiles files;
  for (const auto& [path, text] : SourcesInSrc(contents)) {
    // Older Arduino builders pass over .cc files.
    files[path.ends_with(".cc") ? path.substr(0, path.size() - 2) + "cpp" : path] = text;
  }
  files["library.properties"] =
      fmt::format(R"({0}name={1}
version={2}
author=Sprat
maintainer=Sprat
sentence={3}.
paragraph=Needs a 32-bit board whose core compiles as C++17 or later.
category=Data Processing
url=
architectures=*
includes={1}.h
)",
                  kExportMark, contents.name, contents.version, contents.summary);
  if (contents.is_model) files["examples/Invoke/Invoke.ino"] = ModelSketch(contents);
  return files;
}

PackageFiles ZephyrModule(const PackageContents& contents) {
  const std::string symbol = contents.is_model ? "SPRAT_MODEL_" + ToUpper(contents.name) : "SPRAT";
  PackageFiles files = SourcesInSrc(contents);
  files["zephyr/module.yml"] = fmt::format("{}name: {}\nbuild:\n  cmake: .\n  kconfig: Kconfig\n",
                                           kExportMark, contents.name);
  files["Kconfig"] = fmt::format("{}config {}\n\tbool \"{}\"\n\tselect CPP\n", kExportMark, symbol,
                                 contents.summary);
  files["CMakeLists.txt"] = fmt::format(R"({}if(NOT CONFIG_{})
  return()
endif()

{}
zephyr_include_directories(src)
zephyr_library()
zephyr_library_sources(${{sources}})
{})",
                                        kExportMark, symbol, SourceList(contents), kSourceOptions);
  return files;
}

PackageFiles EspIdfComponent(const PackageContents& contents) {
  PackageFiles files = SourcesInSrc(contents);
  files["idf_component.yml"] =
      fmt::format("{}version: \"{}\"\ndescription: \"{}\"\ndependencies:\n  idf: \">=5.0\"\n",
                  kExportMark, contents.version, contents.summary);
  files["CMakeLists.txt"] =
      fmt::format("{}{}\nidf_component_register(SRCS ${{sources}} INCLUDE_DIRS src)\n{}",
                  kExportMark, SourceList(contents), kSourceOptions);
  return files;
}

}  // namespace sprat
