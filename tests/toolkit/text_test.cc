#include <gtest/gtest.h>

#include "tests/toolkit/error_of.h"
#include "toolkit/data/array.h"
#include "toolkit/text/index_list.h"
#include "toolkit/text/names.h"
#include "toolkit/text/quantity.h"
#include "toolkit/text/text_table.h"

namespace sprat {
namespace {

TEST(QuantityTest, ReadsSizesAsPeopleTypeThem) {
  for (const char* text : {"65536", "0x10000", "64k", "64K", "64KB", "64 KiB", "0.0625M"}) {
    EXPECT_EQ(ParseSize(text), 65536) << text;
  }
  for (const char* text : {"", "k", "-1", "1.5", "64q", "4G", "nan", "inf", "1e99"}) {
    EXPECT_THROW(ParseSize(text), Error) << text;
  }
}

TEST(QuantityTest, ReadsAndWritesSiPrefixes) {
  for (const char* text : {"80MHz", "80 mhz", "80M", "8e7", "80000kHz"}) {
    EXPECT_DOUBLE_EQ(ParseQuantity(text, "Hz"), 80e6) << text;
  }
  EXPECT_DOUBLE_EQ(ParseQuantity("12.5mW", "W"), 0.0125);
  EXPECT_THROW(ParseQuantity("0Hz", "Hz"), Error);
  EXPECT_THROW(ParseQuantity("80MHz", "W"), Error);
  EXPECT_EQ(WithPrefix(0.01234, "s"), "12.3 ms");
  EXPECT_EQ(WithPrefix(0.9999, "s"), "1 s");
  EXPECT_EQ(Grouped(1002003), "1,002,003");
}

TEST(QuantityTest, ReadsShapes) {
  EXPECT_EQ(ToDims(ParseInputShape("4x49x10").shape), (Dims{4, 49, 10}));
  EXPECT_EQ(ParseInputShape("2=1,3").index, 2);
  for (const char* text : {"", "1,", "a=1", "-1,3", "1,1,1,1,1,1,1,1,1"}) {
    EXPECT_THROW(ParseInputShape(text), Error) << text;
  }
}

TEST(IndexListTest, ReadsRangesAndLists) {
  EXPECT_EQ(ParseIndexList("7-,1-3,2", 9, "layer"), (std::vector<uint32_t>{1, 2, 3, 7, 8}));
  EXPECT_EQ(ParseIndexList("all", 2, "layer"), (std::vector<uint32_t>{0, 1}));
  EXPECT_HAS(ERROR_OF(ParseIndexList("9", 9, "layer")), "no layer 9");
  for (const char* text : {"", "3-1", "1,,2", "-2", "x"}) {
    EXPECT_THROW(ParseIndexList(text, 9, "layer"), Error) << text;
  }
}

TEST(PrintableTest, KeepsLettersAndEscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("größe 音"), "größe 音");
  EXPECT_EQ(Printable("\x1b[2J\n"), "\\x1b[2J\\x0a");
  EXPECT_EQ(Printable("\xc2\x9b \xff \xe9\x9f"), "\\xc2\\x9b \\xff \\xe9\\x9f");
}

TEST(TextTableTest, AlignsTextAndQuotesCsv) {
  TextTable table({{"name"}, {"bytes", true}});
  table.Add({"größe", "1,024"});
  table.Add({"=a,\"b\"", "8"});
  EXPECT_EQ(table.ToText(),
            "name    bytes\n"
            "größe   1,024\n"
            "=a,\"b\"      8\n");
  EXPECT_EQ(table.ToCsv(), "name,bytes\ngröße,1024\n\"'=a,\"\"b\"\"\",8\n");
}

}  // namespace
}  // namespace sprat
