// Numbers as people type and read them. The parsers throw an Error that shows a valid form.
#ifndef TOOLKIT_TEXT_QUANTITY_H_
#define TOOLKIT_TEXT_QUANTITY_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/compile.h"
#include "sprat/load_options.h"

namespace sprat {

// 65536, 0x10000, 64k, 64KB, 64KiB, 1.5M. As in data sheets, k is 1024.
uint32_t ParseSize(std::string_view text);
double ParseNumber(std::string_view text);
// A positive number with an optional SI prefix and `unit`: 80MHz, 12.5 mW.
double ParseQuantity(std::string_view text, std::string_view unit);
// "1,49,10" or "1x49x10" for input 0; "2=1,49,10" for input 2.
InputShape ParseInputShape(std::string_view text);

// "NAME", "NAME,PERSISTENT" or "NAME,PERSISTENT,SCRATCH", with sizes as above.
CustomOpSpec ParseCustomOp(std::string_view text);

// 1,234,567
std::string Grouped(uint64_t value);
// "12.3%"; empty if `whole` is 0.
std::string Percent(double part, double whole);
// Three digits and an SI prefix: "12.3 ms".
std::string WithPrefix(double value, std::string_view unit);

}  // namespace sprat

#endif  // TOOLKIT_TEXT_QUANTITY_H_
