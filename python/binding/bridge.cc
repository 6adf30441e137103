#include "python/binding/bridge.h"

#include <algorithm>
#include <utility>

#include "compiler/error.h"

namespace sprat::python {
namespace {

// A hostile FlexBuffer can contain itself, or share its parts many times over.
constexpr int kMaxOptionDepth = 32;
constexpr int kMaxOptionValues = 1 << 20;

nb::object OptionValue(const FlexValue& value, int depth, int& values_left) {
  if (depth > kMaxOptionDepth || --values_left < 0) {
    throw Error("a custom operator's options are too deep or too many");
  }
  const auto element = [&](uint32_t i) { return OptionValue(value.At(i), depth + 1, values_left); };
  switch (value.kind()) {
    case FlexValue::Kind::kBool:
      return nb::bool_(value.AsBool());
    case FlexValue::Kind::kInteger:
      return nb::int_(value.AsInt64());
    case FlexValue::Kind::kFloat:
      return nb::cast(value.AsFloat());
    case FlexValue::Kind::kString:
      return Text(value.AsString());
    case FlexValue::Kind::kBlob:
      return nb::bytes(value.AsBytes().data(), value.AsBytes().size());
    case FlexValue::Kind::kVector: {
      nb::list list;
      for (uint32_t i = 0; i < value.size(); ++i) list.append(element(i));
      return list;
    }
    case FlexValue::Kind::kMap: {
      nb::dict map;
      for (uint32_t i = 0; i < value.size(); ++i) map[Text(value.KeyAt(i))] = element(i);
      return map;
    }
    default:
      return nb::none();
  }
}

nb::object Options(const FlexValue& root) {
  int values_left = kMaxOptionValues;
  return root.kind() == FlexValue::Kind::kMap ? OptionValue(root, 0, values_left) : nb::dict();
}

nb::object Fields(const CustomTensor& tensor) {
  if (!tensor.present) return nb::none();
  return TensorFields(tensor.type, List(ToDims(tensor.shape)), tensor.quantization);
}

nb::list InputValues(const CustomNode& node) {
  nb::list values;
  for (int i = 0; i < node.input_count(); ++i) {
    const CustomTensor input = node.input(i);
    const bool is_empty = input.present && input.bytes() == 0;
    values.append(RawArray(input.type, input.shape, is_empty ? "" : input.data));
  }
  return values;
}

}  // namespace

// A layer's state. Its address is how the hooks know the layer.
struct Bridge::Instance {
  uintptr_t key() const { return reinterpret_cast<uintptr_t>(this); }

  const Operator* op;
};

Bridge::Bridge(nb::handle hooks, const Resolver& fallback) : fallback_(fallback) {
  for (const nb::handle name : hooks.attr("custom_ops")) {
    Operator& op = operators_.emplace_back(Operator{this, StringFrom(name), {}});
    op.functions = {&Init, &Prepare, &Invoke, nullptr, &Free, &op};
    registrations_.push_back(Register(op.name.c_str(), op.functions));
  }
  resolver_ = registrations_.empty()
                  ? fallback_
                  : Resolver({registrations_.data(), registrations_.size()}, &fallback_);
}

void Bridge::Run(nb::handle hooks, const std::function<void()>& work) {
  hooks_ = hooks;
  try {
    const nb::gil_scoped_release release;
    work();
  } catch (...) {
    if (!failed()) failure_ = std::current_exception();
  }
  hooks_ = nb::handle();
  if (failed()) std::rethrow_exception(std::exchange(failure_, nullptr));
}

Code Bridge::Call(const std::function<void(nb::handle)>& call) noexcept {
  if (failed() || !hooks_.is_valid()) return Code::kKernelFailed;
  const nb::gil_scoped_acquire acquire;
  try {
    call(hooks_);
    return Code::kOk;
  } catch (...) {
    failure_ = std::current_exception();
    return Code::kKernelFailed;
  }
}

void* Bridge::Init(PrepareNode& node) {
  auto* instance = static_cast<Instance*>(node.AllocatePersistent(sizeof(Instance)));
  if (instance != nullptr) instance->op = static_cast<const Operator*>(node.user_data());
  return instance;
}

Code Bridge::Prepare(PrepareNode& node) {
  const Instance& instance = *node.state<Instance>();
  std::vector<Shape> shapes;
  Code code = instance.op->bridge->Call([&](nb::handle hooks) {
    nb::list inputs;
    nb::list outputs;
    for (int i = 0; i < node.input_count(); ++i) inputs.append(Fields(node.input(i)));
    for (int i = 0; i < node.output_count(); ++i) outputs.append(Fields(node.output(i)));
    const Bytes raw = node.raw_options();
    const nb::object chosen = hooks.attr("prepare")(
        instance.key(), Text(instance.op->name), inputs, outputs, InputValues(node),
        Options(node.options()), nb::bytes(raw.data(), raw.size()));
    for (const nb::handle dims : chosen) shapes.push_back(ShapeFrom(dims));
  });
  for (int i = 0; i < std::ssize(shapes) && code == Code::kOk; ++i) {
    code = node.SetOutputShape(i, shapes[i]);
  }
  return code;
}

Code Bridge::Invoke(InvokeNode& node) {
  const Instance& instance = *node.state<Instance>();
  return instance.op->bridge->Call([&](nb::handle hooks) {
    const nb::object results = hooks.attr("invoke")(instance.key(), InputValues(node));
    for (int i = 0; i < node.output_count(); ++i) {
      const CustomTensor output = node.output(i);
      const auto result = nb::cast<nb::bytes>(results[i]);
      if (result.size() != output.bytes()) throw Error(instance.op->name + ": wrong output size");
      std::ranges::copy(View(result), static_cast<uint8_t*>(const_cast<void*>(output.data)));
    }
  });
}

void Bridge::Free(void* state) {
  if (state == nullptr) return;
  const auto& instance = *static_cast<Instance*>(state);
  instance.op->bridge->Call([&](nb::handle hooks) { hooks.attr("free")(instance.key()); });
}

}  // namespace sprat::python
