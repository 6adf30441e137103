#include <gtest/gtest.h>

#include "tests/support/pass_check.h"
#include "tests/support/random_network.h"

namespace sprat {
namespace {

// Twelve channels, of which the first eight have no weights and the given bias.
int MostlyConstant(ModelBuilder& m, int32_t bias) {
  const int x = m.Input({DataType::kInt8, {1, 5, 5, 3}, Quantized(0.05F, -3)});
  const int y = m.Conv(x, {.filters = 12, .activation = "RELU"});
  for (int filter = 0; filter < 8; ++filter) {
    ZeroFilter(m, y, filter);
    SetBias(m, y, filter, bias);
  }
  return y;
}

int FirstLayerChannels(const ModelBuilder& m) {
  return OptimizeAndCompare(m).OutputOf(0).shape.back();
}

TEST(DeadChannels, ConstantsMoveIntoTheNextBias) {
  ModelBuilder m;
  m.Output(m.Conv(MostlyConstant(m, 5000), {.filters = 3, .bias = false}));
  const Optimized result = OptimizeAndCompare(m);
  EXPECT_EQ(result.OutputOf(0).shape.back(), 4);
  ASSERT_EQ(result.report.passes.size(), 1U);
  EXPECT_EQ(result.report.passes[0].macs_removed, 25 * 8 * (3 + 3));
}

TEST(DeadChannels, ConstantsStayWhereABorderWouldShow) {
  for (const bool depthwise : {false, true}) {
    for (const int32_t bias : {5000, -5000}) {
      ModelBuilder m;
      const int x = MostlyConstant(m, bias);
      const LayerSpec padded{.height = 3, .width = 3};
      m.Output(depthwise ? m.Conv(m.Depthwise(x, padded), {.filters = 3}) : m.Conv(x, padded));
      // A negative bias gives the zero point, which is what padding holds too.
      EXPECT_EQ(FirstLayerChannels(m), bias > 0 ? 12 : 4);
    }
  }
}

TEST(DeadChannels, ConstantsPassThroughDepthwisePoolingAndFlattening) {
  ModelBuilder m;
  int x = m.Depthwise(MostlyConstant(m, 5000), {.height = 2, .width = 2, .padding = "VALID"});
  x = m.Pool(Op::kAveragePool2d, x, {.height = 3, .width = 3, .stride = 2});
  m.Output(m.FullyConnected(m.Reshape(x, {1, 48}), {.filters = 5}));
  EXPECT_EQ(FirstLayerChannels(m), 4);
}

TEST(DeadChannels, AFilterThatAlwaysSaturatesIsConstant) {
  ModelBuilder m;
  const int x = m.Conv(m.Input({DataType::kInt8, {1, 5, 5, 3}, Quantized(0.05F)}), {.filters = 8});
  for (int filter = 0; filter < 4; ++filter) {
    SetBias(m, x, filter, filter % 2 == 0 ? 1 << 30 : -(1 << 30));
  }
  m.Output(m.Conv(x, {.filters = 3}));
  EXPECT_EQ(FirstLayerChannels(m), 4);
}

TEST(DeadChannels, UnreadChannelsGoButCountsStayMultiplesOfFour) {
  ModelBuilder m;
  const int x = m.Conv(m.Input({DataType::kInt8, {1, 5, 5, 3}, Quantized(0.05F)}), {.filters = 16});
  const int y = m.Conv(m.Depthwise(x, {.height = 3, .width = 3}), {.filters = 3});
  for (int channel = 2; channel < 13; ++channel) ZeroInputChannel(m, y, channel);
  m.Output(y);
  EXPECT_EQ(FirstLayerChannels(m), 8);
}

TEST(DeadChannels, AnOutputKeepsItsChannels) {
  ModelBuilder m;
  const int x = MostlyConstant(m, 5000);
  m.Output(m.Conv(x, {.filters = 3}));
  m.Output(x);
  EXPECT_EQ(FirstLayerChannels(m), 12);
}

TEST(DeadChannels, SixteenBitLayers) {
  ModelBuilder m;
  const int x =
      m.Conv(m.Input({DataType::kInt16, {1, 5, 5, 3}, Quantized(0.001F)}), {.filters = 8});
  for (int filter = 2; filter < 6; ++filter) ZeroFilter(m, x, filter);
  m.Output(m.Conv(x, {.filters = 3}));
  EXPECT_EQ(FirstLayerChannels(m), 4);
}

}  // namespace
}  // namespace sprat
