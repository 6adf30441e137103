#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "compiler/error.h"
#include "tests/support/random_network.h"
#include "tests/support/run_model.h"
#include "toolkit/files/model_file.h"
#include "toolkit/surgery/clustering.h"
#include "toolkit/surgery/extract.h"
#include "toolkit/surgery/parameter_text.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

using NamedValues = std::map<std::string, Blob>;

Extracted ExtractRange(const std::vector<uint8_t>& model, int begin, int end) {
  std::vector<uint32_t> operators(end - begin);
  std::iota(operators.begin(), operators.end(), begin);
  return Extract(AsBytes(model), {.operators = operators});
}

// Takes the inputs from `values` and adds the outputs, by name.
void InvokeByName(Interpreter& interpreter, NamedValues& values) {
  Blobs inputs;
  for (int i = 0; i < interpreter.input_count(); ++i) {
    inputs.push_back(values.at(ToString(interpreter.input(i).name)));
  }
  const Blobs outputs = InvokeWith(interpreter, inputs);
  for (int i = 0; i < interpreter.output_count(); ++i) {
    values[ToString(interpreter.output(i).name)] = outputs[i];
  }
}

void ExpectHalvesGiveTheWhole(const std::vector<uint8_t>& model, int cut) {
  const auto count = static_cast<int>(OpenModel(AsBytes(model)).subgraph(0).operator_count());
  const Extracted halves[] = {ExtractRange(model, 0, cut), ExtractRange(model, cut, count)};
  HostInterpreter whole(AsBytes(model));
  HostInterpreter first(AsBytes(halves[0].model));
  HostInterpreter second(AsBytes(halves[1].model));
  Random random(1);
  for (int invocation = 0; invocation < 3; ++invocation) {
    const Blobs inputs = RandomInputs(*whole, random);
    NamedValues values = {{ToString(whole->input(0).name), inputs[0]}};
    InvokeByName(*first, values);
    InvokeByName(*second, values);
    const Blobs expected = InvokeWith(*whole, inputs);
    for (int i = 0; i < whole->output_count(); ++i) {
      EXPECT_TRUE(values.at(ToString(whole->output(i).name)) == expected[i]) << "cut at " << cut;
    }
  }
}

TEST(Extract, HalvesOfRandomNetworksGiveTheWholeModelsBytes) {
  for (int seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    ModelBuilder m(seed);
    AddRandomNetwork(m, 6);
    ExpectHalvesGiveTheWhole(
        m.Build(), m.random().Int(1, static_cast<int>(m.subgraph().operators.size()) - 1));
  }
}

TEST(Extract, EachHalfTakesItsVariablesAndTheirFirstValues) {
  const GraphTensor value{DataType::kFloat32, {3}};
  ModelBuilder m;
  const int init = m.AddSubgraph();
  for (const char* name : {"a", "b"}) {
    m.AssignVariable(m.VariableHandle(name), m.RandomConstant(value));
  }
  m.SelectSubgraph(0);
  m.AddOperator(Op::kCallOnce, {}, {}, {{"init_subgraph_index", init}});
  const int handles[] = {m.VariableHandle("a"), m.VariableHandle("b")};
  const int sums[] = {m.ReadVariable(handles[0], value), m.ReadVariable(handles[1], value)};
  int x = m.Input(value);
  for (int i = 0; i < 2; ++i) {
    x = m.Add(Op::kAdd, {x, sums[i]}, value);
    m.AssignVariable(handles[i], x);
  }
  m.Output(x);
  for (const int cut : {6, 7}) ExpectHalvesGiveTheWhole(m.Build(), cut);
  EXPECT_EQ(ExtractRange(m.Build(), 7, 9).operators, (std::vector<int32_t>{0, 2, 4, 7, 8}));
  m.Output(sums[0]);
  EXPECT_EQ(ExtractRange(m.Build(), 3, 4).warnings.size(), 1U);
}

TEST(Extract, CarriesAndRenumbersSubgraphs) {
  const GraphTensor value{DataType::kFloat32, {3}};
  ModelBuilder m;
  for (const Op op : {Op::kSin, Op::kAbs, Op::kNeg}) {
    m.AddSubgraph();
    m.Output(m.Add(op, {m.Input(value)}, value));
  }
  m.SelectSubgraph(0);
  const int x = m.Input(value);
  const int positive =
      m.Add(Op::kGreater, {m.Slice(x, 0, 0, 1), m.Constant<float>({value.type, {1}}, {0})},
            {DataType::kBool, {1}});
  m.Output(m.Add(Op::kIf, {positive, x}, value,
                 {{"then_subgraph_index", 3}, {"else_subgraph_index", 2}}));
  ExpectHalvesGiveTheWhole(m.Build(), 2);
  EXPECT_EQ(ReadGraph(AsBytes(ExtractRange(m.Build(), 2, 3).model)).subgraphs.size(), 3U);
  EXPECT_THROW(ExtractRange(m.Build(), 2, 4), Error);
}

TEST(Cluster, FindsTheLeastSquaredError) {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<double> values(12);
    for (double& value : values) value = random.Int(-50, 50);
    std::ranges::sort(values);
    const auto error_of_run = [&](size_t begin, size_t end) {
      const double mean = std::accumulate(&values[begin], values.data() + end, 0.0) /
                          static_cast<double>(end - begin);
      double error = 0;
      for (size_t i = begin; i < end; ++i) error += (values[i] - mean) * (values[i] - mean);
      return error;
    };
    double least = 1e9;
    for (size_t a = 1; a < values.size(); ++a) {
      for (size_t b = a + 1; b < values.size(); ++b) {
        least = std::min(least,
                         error_of_run(0, a) + error_of_run(a, b) + error_of_run(b, values.size()));
      }
    }
    std::vector<double> clustered = values;
    Cluster(clustered, 3);
    double error = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      error += (values[i] - clustered[i]) * (values[i] - clustered[i]);
    }
    EXPECT_NEAR(error, least, 1e-6);
  }
}

std::vector<uint8_t> ModelWith(std::initializer_list<const char*> assignments,
                               ModelParameters& parameters) {
  for (const char* assignment : assignments) SetParameter(assignment, parameters);
  return WithParameters(AsBytes(ModelBuilder().Build()), parameters);
}

TEST(Parameters, EveryTypeSurvivesTheFile) {
  ModelParameters parameters;
  const auto model = ModelWith(
      {"a=true", "b:int8=-128", "c:uint8=255", "d:int16=-3", "e:uint16=65535", "f=-7",
       "g:uint32=4294967295", "h=-5000000000", "i=18446744073709551615", "j=0.1", "k:float64=0.1",
       "l=some text", R"(m=["x", ""])", "n=[1, -2]", "o=[1, 2.5]", "p:binary=00ff"},
      parameters);
  for (size_t i = 0; i < parameters.size(); ++i) {
    EXPECT_EQ(static_cast<size_t>(parameters[i].type), i + 1);
  }
  EXPECT_TRUE(ReadParameters(AsBytes(model)) == parameters);
}

TEST(Parameters, TheDeviceConvertsOnlyWhatFits) {
  ModelParameters written;
  const auto model =
      ModelWith({"rate:uint16=16000", "large=5000000000", R"(classes=["yes", "no"])"}, written);
  const Parameters parameters(OpenModel(AsBytes(model)));
  int32_t integer = 1;
  float real = 0;
  EXPECT_FALSE(parameters.Find("large").Get(&integer));
  EXPECT_FALSE(parameters.Find("missing").Get(&integer));
  EXPECT_FALSE(parameters.Find("classes").Get(&real));
  EXPECT_EQ(integer, 1);
  EXPECT_TRUE(parameters.Find("rate").Get(&integer) && parameters.Find("rate").Get(&real));
  EXPECT_EQ(integer, 16000);
  EXPECT_EQ(real, 16000);
  EXPECT_TRUE(parameters.Find("classes").text(1) == "no");
  EXPECT_TRUE(parameters.Find("classes").text(2).empty());
}

TEST(Parameters, KeepTheirTypeAndRefuseWhatDoesNotFitIt) {
  ModelParameters parameters;
  SetParameter("gain=0.5", parameters);
  SetParameter("gain=2", parameters);
  EXPECT_EQ(parameters.at(0).type, ParameterType::kFloat32);
  for (const char* bad :
       {"x:uint8=256", "x:int32_list=[1.5]", "x:binary=0g", "x:long=1", "x", "=1"}) {
    EXPECT_THROW(SetParameter(bad, parameters), Error) << bad;
  }
}

}  // namespace
}  // namespace sprat
