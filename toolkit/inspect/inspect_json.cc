#include <numeric>

#include "toolkit/inspect/inspect.h"

namespace sprat {
namespace {

Json OptionJson(const Options& options, size_t index) {
  const OptionField& field = options.fields()[index];
  if (!field.enum_names.empty()) return options.ToString(index);
  return std::visit(
      [&field]<typename T>(const T& value) -> Json {
        if constexpr (std::same_as<T, int64_t>) {
          return field.type == OptionType::kBool ? Json(value != 0) : Json(value);
        } else if constexpr (std::convertible_to<T, Json>) {
          return value;
        } else {
          return Json::ListOf(value);
        }
      },
      options.Value(index));
}

Json TensorJson(const SubgraphDescription& subgraph, uint32_t index) {
  const TensorDescription& tensor = subgraph.tensors[index];
  Json json = Json::Object{{"index", index},
                           {"name", tensor.name},
                           {"role", RoleName(tensor.role)},
                           {"type", DataTypeName(tensor.type)},
                           {"shape", Json::ListOf(tensor.shape)},
                           {"bytes", tensor.bytes}};
  if (!tensor.shape_signature.empty()) {
    json.Set("shape_signature", Json::ListOf(tensor.shape_signature));
  }
  if (const GraphQuantization& quantization = tensor.quantization; !quantization.scales.empty()) {
    json.Set("quantization", Json::Object{{"scales", Json::ListOf(quantization.scales)},
                                          {"zero_points", Json::ListOf(quantization.zero_points)},
                                          {"axis", quantization.axis}});
  }
  return json;
}

Json OperatorJson(const SubgraphDescription& subgraph, uint32_t index) {
  const OperatorDescription& op = subgraph.operators[index];
  return Json::Object{{"index", index},
                      {"name", op.name},
                      {"custom", op.code == Op::kCustom},
                      {"version", op.version},
                      {"options", OptionsJson(op)},
                      {"inputs", Json::ListOf(op.inputs)},
                      {"outputs", Json::ListOf(op.outputs)},
                      {"constant_bytes", subgraph.ConstantBytes(op)},
                      {"arithmetic", ToJson(op.arithmetic)}};
}

// The tensors that were chosen, and those that the chosen operators refer to.
std::vector<bool> ShownTensors(const Inspection& inspection, const SubgraphDescription& subgraph) {
  std::vector<bool> shown(subgraph.tensors.size(), !inspection.is_detail());
  for (const uint32_t index : inspection.tensors.value_or(std::vector<uint32_t>())) {
    shown[index] = true;
  }
  for (const uint32_t index : inspection.operators.value_or(std::vector<uint32_t>())) {
    for (const auto* list :
         {&subgraph.operators[index].inputs, &subgraph.operators[index].outputs}) {
      for (const int32_t tensor : *list) {
        if (tensor >= 0) shown[tensor] = true;
      }
    }
  }
  return shown;
}

Json SubgraphJson(const Inspection& inspection, uint32_t index) {
  const SubgraphDescription& subgraph = inspection.model.subgraphs[index];
  std::vector<uint32_t> all(inspection.is_detail() ? 0 : subgraph.operators.size());
  std::iota(all.begin(), all.end(), 0);
  Json::List operators;
  for (const uint32_t op : inspection.operators.value_or(all)) {
    operators.push_back(OperatorJson(subgraph, op));
  }
  Json::List tensors;
  const std::vector<bool> shown = ShownTensors(inspection, subgraph);
  for (uint32_t i = 0; i < shown.size(); ++i) {
    if (shown[i]) tensors.push_back(TensorJson(subgraph, i));
  }
  Json json = Json::Object{{"index", index},
                           {"name", subgraph.name},
                           {"inputs", Json::ListOf(subgraph.inputs)},
                           {"outputs", Json::ListOf(subgraph.outputs)},
                           {"arithmetic", ToJson(subgraph.arithmetic)}};
  json.Set("operators", std::move(operators)).Set("tensors", std::move(tensors));
  return json;
}

}  // namespace

Json OptionsJson(const OperatorDescription& op) {
  if (op.custom_options.is_object()) return op.custom_options;
  Json::Object options;
  for (size_t i = 0; i < op.options.fields().size(); ++i) {
    options.emplace_back(op.options.fields()[i].name, OptionJson(op.options, i));
  }
  if (op.custom_options_bytes > 0) options.emplace_back("opaque_bytes", op.custom_options_bytes);
  return options;
}

Json ToJson(const Inspection& inspection) {
  const ModelDescription& model = inspection.model;
  Json::List signatures;
  for (const SignatureDescription& signature : model.signatures) {
    signatures.emplace_back(Json::Object{{"key", signature.key},
                                         {"subgraph", signature.ports.subgraph},
                                         {"inputs", Json::ListOf(signature.ports.inputs)},
                                         {"outputs", Json::ListOf(signature.ports.outputs)}});
  }
  Json::List metadata;
  for (const MetadataDescription& entry : model.metadata) {
    metadata.emplace_back(
        Json::Object{{"name", entry.name}, {"bytes", entry.bytes}, {"text", entry.text}});
  }
  Json::List subgraphs;
  for (uint32_t i = 0; i < model.subgraphs.size(); ++i) {
    if (inspection.subgraph.value_or(i) == i) subgraphs.push_back(SubgraphJson(inspection, i));
  }
  Json json = Json::Object{
      {"file_bytes", model.file_bytes},
      {"description", model.description},
      {"shapes", model.shapes_inferred ? "inferred" : "stored"},
      {"inputs", Json::ListOf(model.ports.inputs)},
      {"outputs", Json::ListOf(model.ports.outputs)},
      {"signatures", std::move(signatures)},
      {"metadata", std::move(metadata)},
      {"operator_counts", Json::Object(model.operator_counts.begin(), model.operator_counts.end())},
      {"constant_bytes", model.constant_bytes},
      {"activation_bytes", model.activation_bytes},
      {"arithmetic", ToJson(model.subgraphs[0].arithmetic)},
      {"memory", Json::ListOf(inspection.memory)},
      {"blockers", Json::ListOf(inspection.blockers)}};
  json.Set("subgraphs", std::move(subgraphs));
  return json;
}

}  // namespace sprat
