#include "compiler/graph/graph.h"

#include <gtest/gtest.h>

#include "compiler/error.h"
#include "sprat/model/model.h"
#include "tests/support/model_builder.h"
#include "tests/support/run_model.h"

namespace sprat {
namespace {

OptionValue SampleValue(OptionType type, int salt) {
  switch (type) {
    case OptionType::kBool:
      return salt % 2;
    case OptionType::kInt8:
    case OptionType::kInt32:
      return salt + 1;
    case OptionType::kInt64:
      return (int64_t{1} << 40) + salt;
    case OptionType::kFloat:
      return 0.5F + static_cast<float>(salt);
    case OptionType::kText:
      return "text";
    case OptionType::kFloatList:
      return std::vector<float>{1.5F, -2};
    default:
      return std::vector<int64_t>{1, 0, salt};
  }
}

TEST(Graph, EveryOptionOfEveryOperatorSurvivesTheFile) {
  ModelBuilder m;
  for (const OptionsLayout& layout : AllOptionsLayouts()) {
    OptionList options;
    for (const OptionField& field : layout.fields) {
      options.emplace_back(field.name, SampleValue(field.type, static_cast<int>(options.size())));
    }
    m.AddOperator(layout.op, {}, {}, options);
  }
  const Graph read = ReadGraph(AsBytes(m.Build()));
  ASSERT_EQ(read.subgraphs[0].operators.size(), AllOptionsLayouts().size());
  for (size_t i = 0; i < AllOptionsLayouts().size(); ++i) {
    const GraphOperator& expected = m.subgraph().operators[i];
    const GraphOperator& actual = read.subgraphs[0].operators[i];
    EXPECT_EQ(actual.code, expected.code);
    for (size_t field = 0; field < expected.options.fields().size(); ++field) {
      EXPECT_TRUE(actual.options.Value(field) == expected.options.Value(field))
          << OpName(actual.code);
    }
  }
}

TEST(Graph, KeepsSignaturesMetadataCustomOptionsAndPalettes) {
  ModelBuilder m;
  const int x = m.Input({DataType::kInt8, {1, 4, 4, 3}, Quantized(0.1F, 3)});
  m.tensor(x).shape_signature = {-1, 4, 4, 3};
  const int y = m.Conv(x, {.filters = 5});
  m.tensor(m.Producer(y).inputs[1]).palette = Palette{2, Blob::Of<int8_t>({1, 2, 3})};
  GraphOperator& custom = m.AddOperator(Op::kCustom, {y, -1}, {m.AddTensor(m.Like(y))});
  custom.custom_name = "Mine";
  custom.custom_options = Blob::Of<uint8_t>({1, 2, 3});
  custom.version = 4;
  m.Output(custom.outputs[0]);
  m.graph().description = "a test";
  m.graph().signatures = {{"serve", 0, {{"image", x}}, {{"scores", custom.outputs[0]}}}};
  m.graph().SetMetadata("note", Blob::Of<char>({'h', 'i'}));
  EXPECT_TRUE(ReadGraph(AsBytes(m.Build())) == m.graph());
}

TEST(Graph, SharedDataIsWrittenOnceAndAligned) {
  ModelBuilder m;
  const int first = m.RandomConstant({DataType::kInt8, {7}});
  m.AddTensor(m.tensor(first));
  m.RandomConstant({DataType::kInt8, {3}});
  const std::vector<uint8_t> file = m.Build();
  Model model;
  ASSERT_TRUE(model.Open(AsBytes(file)).ok());
  ASSERT_EQ(model.buffer_count(), 3U);
  for (const uint32_t buffer : {1, 2}) {
    EXPECT_EQ((model.buffer(buffer).data() - file.data()) % 16, 0);
  }
}

TEST(Options, HaveDefaultsAndEnumNames) {
  Options options(Op::kConv2d);
  EXPECT_EQ(options.GetInt("dilation_w_factor"), 1);
  EXPECT_EQ(options.GetText("padding"), "SAME");
  options.Set("fused_activation_function", "RELU6");
  EXPECT_EQ(options.GetInt("fused_activation_function"), 3);
  EXPECT_THROW(options.Set("padding", "FULL"), Error);
  EXPECT_THROW(options.Set("stride_w", 1.5F), Error);
  EXPECT_THROW(options.GetInt("beta"), Error);
}

TEST(Graph, RefusesWhatIsNotAModel) {
  EXPECT_THROW(ReadGraph(AsBytes(std::vector<uint8_t>(64))), Error);
}

}  // namespace
}  // namespace sprat
