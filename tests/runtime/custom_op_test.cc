#include "sprat/custom_op.h"

#include <gtest/gtest.h>

#include "compiler/error.h"
#include "compiler/kernel_runner.h"
#include "sprat/operators.h"
#include "tests/support/model_builder.h"
#include "tests/support/run_model.h"

namespace sprat {
namespace {

struct Calls {
  int inits = 0;
  int resets = 0;
  int frees = 0;
  int invokes = 0;
};

struct Counter {
  Calls* calls;
  uint32_t scratch;
  float turns;
};

// Adds the number of earlier invocations, and an optional constant. Declines an odd size, and
// refuses an empty one.
CustomOp CountingOp(Calls* calls) {
  CustomOp op = {.user_data = calls};
  op.init = [](PrepareNode& node) -> void* {
    auto* counter = static_cast<Counter*>(node.AllocatePersistent(sizeof(Counter)));
    if (counter == nullptr) return nullptr;
    counter->calls = static_cast<Calls*>(node.user_data());
    ++counter->calls->inits;
    return counter;
  };
  op.prepare = [](PrepareNode& node) {
    if (node.input(0).elements() == 0) return node.Fail("nothing to count");
    if (node.input(0).elements() % 2 != 0) return node.Decline();
    node.RequestScratch(3);
    node.state<Counter>()->scratch = node.RequestScratch(node.input(0).bytes());
    return node.SetOutputShape(0, node.input(0).shape);
  };
  op.invoke = [](InvokeNode& node) {
    Counter& counter = *node.state<Counter>();
    auto* scratch = node.scratch<float>(counter.scratch);
    const float* extra = node.input(1).Read<float>();
    if (reinterpret_cast<uintptr_t>(scratch) % 16 != 0 || node.input(0).Write<float>() != nullptr ||
        node.input(0).Read<int8_t>() != nullptr) {
      return Code::kKernelFailed;
    }
    for (int32_t i = 0; i < node.input(0).elements(); ++i) {
      scratch[i] = node.input(0).Read<float>()[i] + counter.turns;
      node.output(0).Write<float>()[i] = scratch[i] + (extra != nullptr ? *extra : 0);
    }
    ++counter.turns;
    ++counter.calls->invokes;
    return Code::kOk;
  };
  op.reset = [](void* state) {
    static_cast<Counter*>(state)->turns = 0;
    ++static_cast<Counter*>(state)->calls->resets;
  };
  op.free = [](void* state) {
    if (state != nullptr) ++static_cast<Counter*>(state)->calls->frees;
  };
  return op;
}

GraphTensor Floats(int32_t count) { return {DataType::kFloat32, {count}}; }

TEST(CustomOp, GoesThroughItsLifeCycle) {
  Calls calls;
  const CustomOp op = CountingOp(&calls);
  {
    GraphTensor extra = Floats(1);
    extra.data = Blob::Of<float>({100});
    KernelRunner runner(Register("Count", op),
                        {.inputs = {Floats(2), extra}, .outputs = {Floats(1)}});
    EXPECT_EQ(runner.OutputShape(0), (Shape{1, {2}}));
    for (const float turn : {0.0F, 1.0F}) {
      runner.SetInput<float>(0, {1, 2});
      runner.Invoke();
      EXPECT_EQ(runner.Output<float>(0), (std::vector<float>{101 + turn, 102 + turn}));
    }
    runner.Reset();
    runner.SetInput<float>(0, {1, 2});
    runner.Invoke();
    EXPECT_EQ(runner.Output<float>(0)[0], 101);
    EXPECT_EQ(calls.frees, calls.inits - 1);
  }
  EXPECT_EQ(calls.frees, calls.inits);
}

TEST(CustomOp, RunsAtAnySizeWithAnAbsentInput) {
  Calls calls;
  const CustomOp op = CountingOp(&calls);
  constexpr int32_t kCount = 400000;
  KernelRunner runner(Register("Count", op),
                      {.inputs = {Floats(kCount), std::nullopt}, .outputs = {Floats(kCount)}});
  runner.SetInput(0, std::vector<float>(kCount, 7));
  runner.Invoke();
  EXPECT_EQ(runner.Output<float>(0).back(), 7);
  EXPECT_THROW(runner.SetInput<float>(1, {1}), Error);
}

TEST(CustomOp, IsFreedWhenTheLoadFails) {
  Calls calls;
  const CustomOp op = CountingOp(&calls);
  ModelBuilder m;
  m.Output(m.Add(Op::kAbs, {m.Input(Floats(2))}, Floats(2)));
  m.Output(m.Add(Op::kAbs, {m.Input(Floats(0))}, Floats(0)));
  const std::vector<uint8_t> model = m.Build();
  MutableResolver<1> resolver;
  resolver.Add(Register(Op::kAbs, op));
  EXPECT_EQ(DescribeErrors(TryLoad(AsBytes(model), {.resolver = &resolver}).errors),
            "operator 1 (ABS): nothing to count");
  for (size_t size = 0; size < 1200; size += 4) {
    Interpreter interpreter;
    EXPECT_FALSE(interpreter.Load(AsBytes(model), resolver, AlignedBytes(size).span()).ok());
  }
  EXPECT_GT(calls.inits, 2);
  EXPECT_EQ(calls.frees, calls.inits);
}

TEST(CustomOp, DeclinesALayerToTheNextRegistration) {
  Calls calls;
  const CustomOp op = CountingOp(&calls);
  ModelBuilder m;
  m.Output(m.Add(Op::kAbs, {m.Input(Floats(2))}, Floats(2)));
  m.Output(m.Add(Op::kAbs, {m.Input(Floats(1))}, Floats(1)));
  MutableResolver<2> resolver;
  resolver.Add(Register(Op::kAbs, op));
  resolver.Chain(kOperators<Op::kAbs>);
  const Blobs outputs = RunModel(m.Build(), {Blob::Of<float>({-1, -2}), Blob::Of<float>({-3})},
                                 {.resolver = &resolver});
  EXPECT_EQ(outputs[0].As<float>(), (std::vector<float>{-1, -2}));
  EXPECT_EQ(outputs[1].As<float>(), (std::vector<float>{3}));
  EXPECT_EQ(calls.invokes, 1);
}

// Registrations are told apart by their user data.
const CustomOp kA = {};
const CustomOp kB = {};
const CustomOp kC = {};

const void* Found(const Resolver& resolver, const char* name, int32_t version = 1, int skip = 0) {
  const Registration* found = resolver.Find(Op::kCustom, {name, strlen(name)}, version, skip);
  return found != nullptr ? found->user_data : nullptr;
}

TEST(Resolver, TakesTheLatestRegistrationForTheVersion) {
  MutableResolver<3> resolver;
  resolver.Add(Register("x", kA).ForVersions(1, 3));
  resolver.Add(Register("x", kB).ForVersions(2, 2));
  EXPECT_TRUE(resolver.Add(nullptr));
  EXPECT_TRUE(resolver.Add(Registration{Op::kCustom, "x"}));
  EXPECT_EQ(Found(resolver, "x", 1), &kA);
  EXPECT_EQ(Found(resolver, "x", 2), &kB);
  EXPECT_EQ(Found(resolver, "x", 2, 1), &kA);
  EXPECT_EQ(Found(resolver, "x", 4), nullptr);
  EXPECT_EQ(Found(resolver, "xx"), nullptr);
  EXPECT_TRUE(resolver.Add(Register("y", kC)));
  EXPECT_FALSE(resolver.Add(Register("z", kC)));
}

TEST(Resolver, MergesOverAndChainsUnder) {
  MutableResolver<2> other;
  other.Add(Register("x", kB));
  other.Add(Register("y", kB));
  MutableResolver<1> last;
  last.Add(Register("y", kC));

  MutableResolver<3> chained;
  chained.Add(Register("x", kA));
  ASSERT_TRUE(chained.Chain(other) && chained.Chain(last));
  EXPECT_EQ(Found(chained, "x"), &kA);
  EXPECT_EQ(Found(chained, "y"), &kB);
  EXPECT_EQ(Found(chained, "y", 1, 1), &kC);

  MutableResolver<6> merged;
  merged.Add(Register("y", kA));
  ASSERT_TRUE(merged.Merge(chained));
  EXPECT_EQ(Found(merged, "x"), &kA);
  EXPECT_EQ(Found(merged, "y"), &kB);
  EXPECT_EQ(Found(merged, "y", 1, 2), &kA);
  EXPECT_FALSE(merged.Merge(other));
  EXPECT_FALSE(merged.Chain(merged));
}

TEST(Resolver, KnowsWhetherItMayHoldUserOperators) {
  MutableResolver<40> resolver;
  ASSERT_TRUE(resolver.Merge(kOperators<Op::kAbs>) && resolver.Chain(kAllOperators));
  EXPECT_FALSE(resolver.MayContainUserDefinedOperators());
  MutableResolver<1> users;
  users.Add(Register("x", kA));
  resolver.Chain(users);
  EXPECT_TRUE(resolver.MayContainUserDefinedOperators());
}

TEST(Resolver, ALoadNamesAVersionThatIsNotRegistered) {
  ModelBuilder m;
  const int y = m.Add(Op::kAbs, {m.Input(Floats(2))}, Floats(2));
  m.Producer(y).version = 7;
  m.Output(y);
  const std::vector<uint8_t> model = m.Build();
  MutableResolver<1> resolver;
  resolver.Add(Register(Op::kAbs, kA).ForVersions(1, 2));
  EXPECT_EQ(DescribeErrors(TryLoad(AsBytes(model), {.resolver = &resolver}).errors),
            "operator 0 (ABS): version 7 is not registered");
}

}  // namespace
}  // namespace sprat
