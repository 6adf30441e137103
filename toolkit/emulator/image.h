// The sections and functions of a linked firmware, which boards/qemu/image.ld laid out.
#ifndef TOOLKIT_EMULATOR_IMAGE_H_
#define TOOLKIT_EMULATOR_IMAGE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "compiler/target/machine.h"

namespace sprat {

// Of the application, without the board's code and the stack. Code in RAM counts in all three.
struct Footprint {
  uint32_t flash_bytes = 0;  // Code, constants and initial values.
  uint32_t code_bytes = 0;
  uint32_t static_ram_bytes = 0;
};

class Image {
 public:
  // Throws Error.
  Image(const Core& core, const std::filesystem::path& path);

  const Footprint& footprint() const { return footprint_; }
  // Of no bytes, if there is no such section.
  MemoryRange Section(const std::string& name) const;
  bool IsBoardCode(uint32_t address) const { return Contains(".board", address); }
  // Empty if the address is in no function.
  std::string FunctionAt(uint32_t address) const;
  // Up to the next function, by name.
  std::map<std::string, uint32_t> FunctionBytes() const;
  // Throws if there is no such function.
  uint32_t AddressOf(std::string_view function) const;

 private:
  void ReadSection(const std::string& line);
  void ReadSymbol(const std::string& line);
  bool Contains(const std::string& section, uint32_t address) const;

  Footprint footprint_;
  std::map<std::string, MemoryRange> sections_;
  std::set<std::string> code_sections_;
  std::map<uint32_t, std::string> functions_;
};

}  // namespace sprat

#endif  // TOOLKIT_EMULATOR_IMAGE_H_
