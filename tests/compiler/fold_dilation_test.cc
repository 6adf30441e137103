#include <gtest/gtest.h>

#include "tests/support/pass_check.h"

namespace sprat {
namespace {

// What a converter writes for a dilated layer with three taps along each of `axes` axes.
int AddBatchedLayer(ModelBuilder& m, int input, int axes) {
  Random& random = m.random();
  std::vector<int32_t> blocks;
  std::vector<int32_t> pads;
  std::vector<int32_t> crops;
  std::vector<int32_t> batched = m.Like(input).shape;
  std::vector<int32_t> result = batched;
  for (int axis = 1; axis <= axes; ++axis) {
    const int block = random.Int(2, 3);
    const int border = random.OneIn(2) ? block : 0;
    const int size = batched[axis] + 2 * border;
    const int filler = RoundUp(size, block) - size;
    blocks.push_back(block);
    pads.insert(pads.end(), {border, border + filler});
    crops.insert(crops.end(), {0, filler});
    batched[0] *= block;
    batched[axis] = (size + filler) / block;
    result[axis] = size - 2 * block;
  }
  int x = m.Add(Op::kSpaceToBatchNd, {input, m.Ints(blocks), m.Ints(pads, {axes, 2})},
                m.Reshaped(input, batched));
  LayerSpec spec{.filters = 2, .height = 3, .width = 3, .padding = "VALID"};
  if (axes == 1) {
    const int axis = random.Int(1, 2);
    (axis == 1 ? spec.height : spec.width) = 1;
    batched.insert(batched.begin() + axis, 1);
    x = m.Add(Op::kExpandDims, {x, m.Scalar(axis)}, m.Reshaped(x, batched));
  }
  x = random.OneIn(2) ? m.Conv(x, spec) : m.Depthwise(x, spec);
  const std::vector<int32_t> shape = m.Like(x).shape;
  if (axes == 1) x = m.Reshape(x, {shape[0], shape[1] * shape[2], shape[3]});
  result.back() = shape[3];
  return m.Add(Op::kBatchToSpaceNd, {x, m.Ints(blocks), m.Ints(crops, {axes, 2})},
               m.Reshaped(x, result));
}

GraphTensor AnyType(Random& random, std::vector<int32_t> shape) {
  if (random.OneIn(3)) return {DataType::kFloat32, std::move(shape)};
  return {DataType::kInt8, std::move(shape), Quantized(0.05F, random.Int(-50, 50))};
}

TEST(FoldDilation, ImagesBecomeOneLayer) {
  for (int seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    ModelBuilder m(seed);
    Random& random = m.random();
    const int x =
        m.Input(AnyType(random, {random.Int(1, 2), random.Int(7, 11), random.Int(7, 11), 3}));
    m.Output(AddBatchedLayer(m, x, 2));
    EXPECT_EQ(OptimizeAndCompare(m).graph.subgraphs[0].operators.size(), 1U);
  }
}

TEST(FoldDilation, SequencesBecomeOneLayerBetweenReshapes) {
  for (int seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    ModelBuilder m(seed);
    Random& random = m.random();
    const int x = m.Input(AnyType(random, {random.Int(1, 2), random.Int(7, 20), 3}));
    m.Output(AddBatchedLayer(m, m.Pad(x, {0, 0, 1, 0, 0, 0}), 1));
    EXPECT_EQ(OptimizeAndCompare(m).graph.subgraphs[0].operators.size(), 3U);
  }
}

}  // namespace
}  // namespace sprat
