// The interface that custom kernels use.
#include "tensorflow/lite/c/builtin_op_data.h"
#include "tensorflow/lite/kernels/kernel_util.h"
#include "tensorflow/lite/micro/kernels/kernel_runner.h"
#include "tensorflow/lite/micro/kernels/kernel_util.h"
#include "tensorflow/lite/micro/memory_helpers.h"
#include "tensorflow/lite/mutable_op_resolver.h"
#include "tests/compat/fixture.h"

namespace sprat {
namespace {

namespace micro = tflite::micro;
using tflite::GetMicroContext;
using tflite::MicroInterpreter;

// Adds its input, reversed, to a total of earlier inputs. It never releases its tensors.
struct Reverser {
  static void* Init(TfLiteContext* context, const char* options, size_t bytes) {
    auto* self =
        static_cast<Reverser*>(context->AllocatePersistentBuffer(context, sizeof(Reverser)));
    if (self != nullptr) self->gain = bytes == 1 ? options[0] : 1;
    return self;
  }

  static TfLiteStatus Prepare(TfLiteContext* context, TfLiteNode* node) {
    const TfLiteTensor* input = nullptr;
    TF_LITE_ENSURE_OK(context, tflite::GetInputSafe(context, node, 0, &input));
    TF_LITE_ENSURE_TYPES_EQ(context, input->type, kTfLiteFloat32);
    TfLiteTensor* output = GetMicroContext(context)->AllocateTempOutputTensor(node, 0);
    TF_LITE_ENSURE_STATUS(micro::CreateWritableTensorDimsWithCopy(
        context, output, micro::GetEvalOutput(context, node, 0)));
    output->dims->size = 1;
    output->dims->data[0] = static_cast<int>(tflite::NumElements(input));
    return context->RequestScratchBufferInArena(context, input->bytes,
                                                &static_cast<Reverser*>(node->user_data)->scratch);
  }

  static TfLiteStatus Invoke(TfLiteContext* context, TfLiteNode* node) {
    auto& self = *static_cast<Reverser*>(node->user_data);
    const TfLiteEvalTensor* input = micro::GetEvalInput(context, node, 0);
    const float* bias = micro::GetOptionalTensorData<float>(micro::GetEvalInput(context, node, 1));
    auto* copy = static_cast<float*>(context->GetScratchBuffer(context, self.scratch));
    const int count = micro::GetTensorShape(input).FlatSize();
    std::copy_n(micro::GetTensorData<float>(input), count, copy);
    float* output = micro::GetTensorData<float>(micro::GetEvalOutput(context, node, 0));
    for (int i = 0; i < count; ++i) {
      output[i] = self.gain * copy[count - 1 - i] + self.total + (bias != nullptr ? *bias : 0);
    }
    self.total += copy[0];
    return kTfLiteOk;
  }

  static void Reset(TfLiteContext* /*context*/, void* self) {
    static_cast<Reverser*>(self)->total = 0;
  }
  static void Free(TfLiteContext* context, void* /*self*/) {
    if (void* frees = GetMicroContext(context)->external_context()) ++*static_cast<int*>(frees);
  }

  float gain;
  float total;
  int scratch;
};

constexpr TFLMRegistration kReverser = micro::RegisterOp(
    Reverser::Init, Reverser::Prepare, Reverser::Invoke, Reverser::Free, Reverser::Reset);

class ForeignKernel : public CompatTest {
 protected:
  const tflite::Model* OneLayer(DataType type = DataType::kFloat32) {
    ModelBuilder m;
    const int x = m.Input({type, {2}});
    m.Output(AddCustom(m, "Mine", {x, -1}, m.Like(x)));
    return Keep(m);
  }

  tflite::MicroMutableOpResolver<4> resolver_;
};

TEST_F(ForeignKernel, HasOptionsStateScratchAndItsOwnOutputShape) {
  ModelBuilder m;
  const int x = m.Input({DataType::kFloat32, {1, 3}});
  const GraphTensor unknown = {DataType::kFloat32, {}};
  const int y = AddCustom(m, "Mine", {x, m.Constant(unknown, Floats{100})}, unknown);
  m.Producer(y).custom_options = Blob::Of(std::vector<uint8_t>{2});
  m.Output(m.Add(Op::kNeg, {AddCustom(m, "Mine", {y, -1}, unknown)}, unknown));
  resolver_.AddCustom("Mine", &kReverser);
  resolver_.AddNeg();
  int frees = 0;
  {
    MicroInterpreter interpreter(Keep(m), resolver_, arena_, sizeof(arena_));
    interpreter.SetMicroExternalContext(&frees);
    EXPECT_EQ(Infer(interpreter, {1, 2, 3}), (Floats{-102, -104, -106}));
    EXPECT_EQ(Infer(interpreter, {1, 2, 3}), (Floats{-209, -211, -213}));
    ASSERT_EQ(interpreter.Reset(), kTfLiteOk);
    EXPECT_EQ(Infer(interpreter, {1, 2, 3}), (Floats{-102, -104, -106}));
    EXPECT_EQ(frees, 0);
  }
  EXPECT_EQ(frees, 2);
}

TEST_F(ForeignKernel, AFailedPrepareNamesTheLayerAndFreesIt) {
  resolver_.AddCustom("Mine", &kReverser);
  int frees = 0;
  MicroInterpreter interpreter(OneLayer(DataType::kInt8), resolver_, arena_, sizeof(arena_));
  interpreter.SetMicroExternalContext(&frees);
  EXPECT_EQ(interpreter.AllocateTensors(), kTfLiteError);
  EXPECT_TRUE(Logged("is INT8, not FLOAT32"));
  EXPECT_TRUE(Logged("Mine"));
  EXPECT_EQ(frees, 1);
}

TEST_F(ForeignKernel, EveryArenaSizeLoadsOrFailsCleanly) {
  resolver_.AddCustom("Mine", &kReverser);
  const tflite::Model* model = OneLayer();
  for (size_t size = 0; size < sizeof(arena_); size += 16) {
    log_.clear();
    MicroInterpreter interpreter(model, resolver_, arena_, size);
    if (interpreter.AllocateTensors() == kTfLiteOk) {
      EXPECT_EQ(Infer(interpreter, {1, 2}), (Floats{2, 1}));
      return;
    }
    ASSERT_TRUE(Logged("the arena is too small"));
  }
  FAIL() << "it never loaded";
}

TEST_F(ForeignKernel, OlderRegistrationsMatchByVersionAndTheLatestWins) {
  const TfLiteRegistration greedy = {
      nullptr, nullptr, nullptr, [](TfLiteContext* context, TfLiteNode*) {
        return context->AllocatePersistentBuffer(context, 4) == nullptr ? kTfLiteError : kTfLiteOk;
      }};
  const TfLiteRegistration reverse = kReverser;
  tflite::MutableOpResolver resolver;
  resolver.AddCustom("Mine", &reverse, 1, 3);
  resolver.AddCustom("Mine", &greedy, 2);
  const tflite::Model* model = OneLayer();
  {
    MicroInterpreter interpreter(model, resolver, arena_, sizeof(arena_));
    EXPECT_EQ(Infer(interpreter, {1, 2}), (Floats{2, 1}));
  }
  resolver_.AddCustom("Mine", &greedy);
  resolver.AddAll(resolver_);
  EXPECT_EQ(MicroInterpreter(model, resolver, arena_, sizeof(arena_)).Invoke(), kTfLiteError);
  EXPECT_TRUE(Logged("in init and prepare only"));
}

TEST_F(ForeignKernel, StandsInForABuiltinWithItsOptions) {
  ModelBuilder m;
  const int x = m.Input({DataType::kInt8, {1, 9, 9, 1}, Quantized(0.5F)});
  const int y =
      m.Conv(x, {.filters = 2, .height = 2, .width = 3, .stride = 2, .activation = "RELU6"});
  m.tensor(y).quantization = Quantized(0.25F, -10);
  m.tensor(m.Producer(y).inputs[1]).quantization = {{0.5F, 0.125F}, {0, 0}};
  m.Output(y);
  const auto prepare = [](TfLiteContext* context, TfLiteNode* node) {
    const auto& p = *static_cast<TfLiteConvParams*>(node->builtin_data);
    const TfLiteTensor* filter = tflite::GetInput(context, node, 1);
    EXPECT_TRUE(tflite::IsConstantTensor(filter));
    int height = 0;
    int width = 0;
    const TfLitePaddingValues padding = tflite::ComputePaddingHeightWidth(
        p.stride_height, p.stride_width, p.dilation_height_factor, p.dilation_width_factor, 9, 9, 2,
        3, p.padding, &height, &width);
    EXPECT_EQ((std::vector{height, width, padding.height, padding.height_offset, padding.width}),
              (std::vector{5, 5, 0, 1, 1}));
    std::vector<int32_t> out(6);
    TF_LITE_ENSURE_STATUS(tflite::PopulateConvolutionQuantizationParams(
        context, tflite::GetInput(context, node, 0), filter, nullptr,
        tflite::GetOutput(context, node, 0), p.activation, nullptr, nullptr, &out[0], &out[1],
        &out[2], &out[4]));
    EXPECT_EQ(out, (std::vector<int32_t>{-10, 14, 1 << 30, 1 << 30, 1, -1}));
    EXPECT_EQ(tflite::MultiplyByQuantizedMultiplier(100, out[3], out[5]), 25);
    return kTfLiteOk;
  };
  resolver_.AddConv2D(micro::RegisterOp(
      nullptr, prepare, [](TfLiteContext*, TfLiteNode*) { return tflite::kTfLiteAbort; }));
  EXPECT_EQ(MicroInterpreter(Keep(m), resolver_, arena_, sizeof(arena_)).Invoke(),
            tflite::kTfLiteAbort);
}

// Applies subgraph 1 three times, and between the turns runs subgraph 2, whose result is unused.
TfLiteStatus Thrice(TfLiteContext* context, TfLiteNode* node) {
  tflite::MicroGraph* graph = nullptr;
  context->GetExecutionPlan(context, reinterpret_cast<TfLiteIntArray**>(&graph));
  TF_LITE_ENSURE_STATUS(micro::CopyOpInputsToOpOutputs(context, node));
  for (int turn = 0; turn < 3; ++turn) {
    TF_LITE_ENSURE_STATUS(micro::CopyOpOutputsToSubgraphInputs(context, node, graph, 1));
    TF_LITE_ENSURE_STATUS(graph->InvokeSubgraph(1));
    TF_LITE_ENSURE_STATUS(micro::CopyOpInputsToSubgraphInputs(context, node, graph, 2, 0));
    TF_LITE_ENSURE_STATUS(graph->InvokeSubgraph(2));
    TF_LITE_ENSURE_STATUS(micro::CopySubgraphOutputsToOpOutputs(context, node, graph, 1));
  }
  return kTfLiteOk;
}

TEST_F(ForeignKernel, CallsTheSubgraphsThatItsPrepareNames) {
  ModelBuilder m;
  const int x = m.Input({DataType::kFloat32, {2}});
  m.Output(m.Add(Op::kNeg, {AddCustom(m, "Mine", {x}, m.Like(x))}, m.Like(x)));
  m.AddSubgraph();
  const int doubled = m.Input({DataType::kFloat32, {2}});
  m.Output(m.Add(Op::kAdd, {doubled, doubled}, m.Like(doubled)));
  m.AddSubgraph();
  const int negated = m.Input({DataType::kFloat32, {2}});
  m.Output(m.Add(Op::kNeg, {negated}, m.Like(negated)));
  const tflite::Model* model = Keep(m);
  TFLMRegistration kernel = micro::RegisterOp(nullptr, nullptr, Thrice);
  resolver_.AddAdd();
  resolver_.AddNeg();
  tflite::MutableOpResolver resolver;
  resolver.AddAll(resolver_);
  resolver.AddCustom("Mine", &kernel);
  EXPECT_EQ(MicroInterpreter(model, resolver, arena_, sizeof(arena_)).Invoke(), kTfLiteError);
  EXPECT_TRUE(Logged("its prepare must name it"));

  kernel.prepare = [](TfLiteContext* context, TfLiteNode*) {
    tflite::MicroGraph& graph = GetMicroContext(context)->graph();
    TF_LITE_ENSURE(context, graph.NumSubgraphInputs(1) == 1 && graph.NumSubgraphOutputs(2) == 1);
    return kTfLiteOk;
  };
  resolver.AddCustom("Mine", &kernel);
  MicroInterpreter interpreter(model, resolver, arena_, sizeof(arena_));
  EXPECT_EQ(Infer(interpreter, {1, -3}), (Floats{-8, 24}));
  EXPECT_EQ(Infer(interpreter, {2, 5}), (Floats{-16, -40}));
}

TEST_F(ForeignKernel, KeepsResourceVariablesOfItsOwn) {
  const auto prepare = [](TfLiteContext* context, TfLiteNode* node) {
    auto* variables = GetMicroContext(context)->graph().GetResourceVariables();
    return variables->Allocate(variables->CreateIdIfNoneFound(nullptr, "last"), context,
                               tflite::GetInput(context, node, 0));
  };
  const auto delay = [](TfLiteContext* context, TfLiteNode* node) {
    auto* variables = GetMicroContext(context)->graph().GetResourceVariables();
    const int id = variables->CreateIdIfNoneFound("", "last");
    const TfLiteEvalTensor* input = micro::GetEvalInput(context, node, 0);
    TF_LITE_ENSURE_STATUS(variables->Read(id, micro::GetEvalOutput(context, node, 0)));
    return variables->Assign(id, tflite::EvalTensorBytes(input), input->data.data);
  };
  const TFLMRegistration kernel = micro::RegisterOp(nullptr, prepare, delay);
  resolver_.AddCustom("Mine", &kernel);
  auto* allocator = tflite::MicroAllocator::Create(arena_, sizeof(arena_));
  auto* variables = tflite::MicroResourceVariables::Create(allocator, 1);
  MicroInterpreter interpreter(OneLayer(), resolver_, allocator, variables);
  EXPECT_EQ(Infer(interpreter, {1, 2}), (Floats{0, 0}));
  EXPECT_EQ(Infer(interpreter, {3, 4}), (Floats{1, 2}));
  variables->ResetAll();
  EXPECT_EQ(Infer(interpreter, {5, 6}), (Floats{0, 0}));
  EXPECT_EQ(variables->CreateIdIfNoneFound("", "another"), -1);
}

class KernelRunnerTest : public CompatTest {
 protected:
  KernelRunnerTest() {
    for (int i = 0; i < 2; ++i) {
      tensors_[i].type = kTfLiteFloat32;
      tensors_[i].dims = Array(dims_);
      tensors_[i].data.f = values_[i].data();
      tensors_[i].bytes = 2 * sizeof(float);
    }
  }

  static TfLiteIntArray* Array(int* ints) { return reinterpret_cast<TfLiteIntArray*>(ints); }
  micro::KernelRunner Runner(const TFLMRegistration& kernel) {
    return {kernel, tensors_, 2, Array(inputs_), Array(outputs_), nullptr};
  }

  int dims_[2] = {1, 2};
  int inputs_[2] = {1, 0};
  int outputs_[2] = {1, 1};
  Floats values_[2] = {{1, 2}, {0, 0}};
  TfLiteTensor tensors_[2] = {};
};

TEST_F(KernelRunnerTest, RunsAKernelWithoutAModel) {
  micro::KernelRunner runner = Runner(kReverser);
  ASSERT_EQ(runner.InitAndPrepare("\3", 1), kTfLiteOk);
  EXPECT_FALSE(runner.ValidateTempBufferDeallocated());
  ASSERT_EQ(runner.Invoke(), kTfLiteOk);
  ASSERT_EQ(runner.Invoke(), kTfLiteOk);
  EXPECT_EQ(values_[1], (Floats{7, 4}));
  ASSERT_EQ(runner.Reset(), kTfLiteOk);
  ASSERT_EQ(runner.Invoke(), kTfLiteOk);
  EXPECT_EQ(values_[1], (Floats{6, 3}));
  EXPECT_EQ(runner.Free(), kTfLiteOk);
}

TEST_F(KernelRunnerTest, CountsSubgraphCallsAndRefusesNativeKernels) {
  micro::KernelRunner runner = Runner(micro::RegisterOp(nullptr, nullptr, Thrice));
  ASSERT_EQ(runner.Invoke(), kTfLiteOk);
  EXPECT_EQ(runner.GetMockGraph()->get_invoke_count(2), 3);
  EXPECT_TRUE(runner.ValidateTempBufferDeallocated());
  EXPECT_EQ(runner.Free(), kTfLiteError);
  EXPECT_EQ(Runner(tflite::Register_NEG()).InitAndPrepare(), kTfLiteError);
  EXPECT_TRUE(Logged("only in an interpreter"));
}

TEST_F(KernelRunnerTest, UnpacksInt4AndRefusesACopyOfAnotherSize) {
  uint8_t packed = 0x7D;
  tensors_[0].type = kTfLiteInt4;
  tensors_[0].data.uint8 = &packed;
  const auto invoke = [](TfLiteContext* context, TfLiteNode* node) {
    int scratch = 0;
    TF_LITE_ENSURE_STATUS(context->RequestScratchBufferInArena(context, 2, &scratch));
    const TfLiteEvalTensor wide =
        micro::MakeUnpackedInt4Tensor(context, scratch, micro::GetEvalInput(context, node, 0));
    micro::PrintNBytes(&wide, 2, "wide");
    return micro::CopyOpInputsToOpOutputs(context, node);
  };
  EXPECT_EQ(Runner(micro::RegisterOp(nullptr, nullptr, invoke)).Invoke(), kTfLiteError);
  EXPECT_TRUE(Logged("wide\r\n-3\r\n7\r\n"));
  EXPECT_TRUE(Logged("the sizes differ"));
}

}  // namespace
}  // namespace sprat
