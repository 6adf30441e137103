#include "sprat/model/flexbuffer.h"

#include <flatbuffers/flexbuffers.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace sprat {
namespace {

using Kind = FlexValue::Kind;

// `large` sets the width of the map's slots.
std::vector<uint8_t> Options(int64_t large) {
  flexbuffers::Builder builder;
  builder.Map([&] {
    builder.Int("large", large);
    builder.Int("negative", -5);
    builder.IndirectUInt("huge", std::numeric_limits<uint64_t>::max());
    builder.IndirectDouble("tenth", 0.1);
    builder.IndirectFloat("half", 0.5F);
    builder.Bool("flag", true);
    builder.String("name", std::string(300, 'x'));
    builder.Key("blob");
    builder.Blob(std::vector<uint8_t>{1, 0, 2});
    const int16_t sizes[] = {3, -400, 5};
    builder.Vector("sizes", sizes, 3);
    builder.FixedTypedVector("pair", sizes, 2);
    builder.Vector("mixed", [&] {
      builder.String("first");
      builder.Map([&] { builder.Int("inner", 7); });
    });
  });
  builder.Finish();
  return builder.GetBuffer();
}

FlexValue RootOf(const std::vector<uint8_t>& bytes) {
  return FlexValue::Root({bytes.data(), bytes.size()});
}

TEST(FlexValue, ReadsScalarsAtEveryWidth) {
  for (const int64_t large : {int64_t{1}, int64_t{-70000}, int64_t{1} << 40}) {
    const std::vector<uint8_t> bytes = Options(large);
    const FlexValue options = RootOf(bytes);
    EXPECT_EQ(options["large"].AsInt64(), large);
    EXPECT_EQ(options["negative"].AsInt32(), -5);
    EXPECT_EQ(options["negative"].AsFloat(), -5.0F);
    EXPECT_EQ(options["huge"].AsInt32(), std::numeric_limits<int32_t>::max());
    EXPECT_EQ(options["tenth"].AsFloat(), 0.1F);
    EXPECT_EQ(options["half"].AsFloat(), 0.5F);
    EXPECT_TRUE(options["flag"].AsBool());
  }
}

TEST(FlexValue, ReadsStringsVectorsAndNestedMaps) {
  const std::vector<uint8_t> bytes = Options(1);
  const FlexValue options = RootOf(bytes);
  EXPECT_EQ(options.kind(), Kind::kMap);
  EXPECT_TRUE(options.KeyAt(0) == "blob");
  EXPECT_EQ(options.At(0).AsBytes().size(), 3U);
  EXPECT_TRUE(options["name"].AsString() == std::string(300, 'x').c_str());
  EXPECT_EQ(options["sizes"].size(), 3U);
  EXPECT_EQ(options["sizes"].At(1).AsInt32(), -400);
  EXPECT_EQ(options["pair"].size(), 2U);
  EXPECT_EQ(options["pair"].At(1).AsInt32(), -400);
  EXPECT_TRUE(options["mixed"].At(0).AsString() == "first");
  EXPECT_EQ(options["mixed"].At(1)["inner"].AsInt32(), 7);
}

TEST(FlexValue, WhatIsMissingGivesTheFallback) {
  const std::vector<uint8_t> bytes = Options(1);
  const FlexValue options = RootOf(bytes);
  for (const char* key : {"", "larg", "larger"}) EXPECT_FALSE(options[key].present()) << key;
  EXPECT_EQ(options["name"].AsInt32(9), 9);
  EXPECT_EQ(options["sizes"].At(3).AsFloat(2), 2.0F);
  EXPECT_TRUE(FlexValue::Root({})["flag"].AsBool(true));
}

// Calls every accessor. Whether all the spans that came back lie inside `bytes`.
bool StaysInside(const FlexValue& value, const std::vector<uint8_t>& bytes, int depth) {
  static_cast<void>(value["large"].AsFloat() + value.AsFloat());
  const Bytes data = value.AsBytes();
  bool inside =
      value.size() <= bytes.size() &&
      (data.empty() || (data.begin() >= bytes.data() && data.end() <= bytes.data() + bytes.size()));
  for (uint32_t i = 0; depth > 0 && i < Min<uint32_t>(value.size(), 12); ++i) {
    inside = inside && value.KeyAt(i).size() < bytes.size() &&
             StaysInside(value.At(i), bytes, depth - 1);
  }
  return inside;
}

TEST(FlexValue, DamageNeverLeadsOutsideTheBuffer) {
  const std::vector<uint8_t> intact = Options(1);
  for (size_t at = 0; at < intact.size(); ++at) {
    const auto middle = intact.begin() + static_cast<ptrdiff_t>(at);
    std::vector<std::vector<uint8_t>> damaged = {{intact.begin(), middle}, {middle, intact.end()}};
    for (const uint8_t flip : {1, 4, 0x28, 0x80, 0xFF}) damaged.emplace_back(intact)[at] ^= flip;
    for (const std::vector<uint8_t>& bytes : damaged) {
      ASSERT_TRUE(StaysInside(RootOf(bytes), bytes, 2)) << "byte " << at;
    }
  }
}

}  // namespace
}  // namespace sprat
