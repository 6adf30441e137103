#include "toolkit/surgery/parameter_store.h"

#include <fmt/core.h>

#include "compiler/error.h"
#include "compiler/graph/graph.h"
#include "compiler/graph/table_writer.h"
#include "toolkit/files/file.h"
#include "toolkit/files/model_file.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

using enum ParameterType;

template <typename T>
T NumberOf(const Parameter& stored) {
  T value = 0;
  stored.Get(&value);
  return value;
}

// Copies values out of the file. Entries can share data, so a small file could ask for any amount.
class ValueReader {
 public:
  explicit ValueReader(size_t allowance) : allowance_(allowance) {}

  std::string Text(Name name) {
    Spend(name.size() + 1);
    return ToString(name);
  }

  ModelParameter::Value Value(const Parameter& stored) {
    switch (stored.type()) {
      case kUint64:
        return NumberOf<uint64_t>(stored);
      case kFloat32:
      case kFloat64:
        return NumberOf<double>(stored);
      case kText:
        return Text(stored.text());
      case kBinary:
        return Text({AsText(stored.binary()).data(), stored.binary().size()});
      case kInt32List:
        return List(stored.integers());
      case kFloatList:
        return List(stored.reals());
      case kTextList: {
        std::vector<std::string> texts(stored.text_count());
        for (uint32_t i = 0; i < texts.size(); ++i) texts[i] = Text(stored.text(i));
        return texts;
      }
      default:
        return NumberOf<int64_t>(stored);
    }
  }

 private:
  void Spend(size_t bytes) {
    if (bytes > allowance_) throw Error("the model's parameters repeat their data too often");
    allowance_ -= bytes;
  }

  template <typename T>
  std::vector<T> List(Vector<T> stored) {
    Spend(stored.size() * sizeof(T));
    return ToVector<T>(stored);
  }

  size_t allowance_;
};

FlatOffset WriteValue(flatbuffers::FlatBufferBuilder& builder, const ModelParameter& parameter) {
  const ModelParameter::Value& value = parameter.value;
  TableWriter table(builder);
  switch (parameter.type) {
    case kBool:
    case kInt8:
    case kUint8:
      return table.Always(0, static_cast<uint8_t>(std::get<int64_t>(value))).Finish();
    case kInt16:
    case kUint16:
      return table.Always(0, static_cast<uint16_t>(std::get<int64_t>(value))).Finish();
    case kInt32:
    case kUint32:
      return table.Always(0, static_cast<uint32_t>(std::get<int64_t>(value))).Finish();
    case kInt64:
      return table.Always(0, std::get<int64_t>(value)).Finish();
    case kUint64:
      return table.Always(0, std::get<uint64_t>(value)).Finish();
    case kFloat32:
      return table.Always(0, static_cast<float>(std::get<double>(value))).Finish();
    case kFloat64:
      return table.Always(0, std::get<double>(value)).Finish();
    case kText:
    case kBinary:  // A string is a vector of bytes with a terminator after it.
      return table.Child(0, builder.CreateString(std::get<std::string>(value)).Union()).Finish();
    case kTextList:
      return table
          .Child(0,
                 builder.CreateVectorOfStrings(std::get<std::vector<std::string>>(value)).Union())
          .Finish();
    case kInt32List:
      return table.List(0, std::get<std::vector<int32_t>>(value)).Finish();
    case kFloatList:
      return table.List(0, std::get<std::vector<float>>(value)).Finish();
    case kAbsent:
      break;
  }
  throw Error(fmt::format("parameter '{}' has no type", Printable(parameter.key)));
}

Blob WriteDictionary(const ModelParameters& parameters) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<FlatOffset> entries;
  for (const ModelParameter& parameter : parameters) {
    entries.push_back(TableWriter(builder)
                          .Child(Parameter::kKey, builder.CreateString(parameter.key).Union())
                          .Scalar(Parameter::kType, parameter.type)
                          .Child(Parameter::kValue, WriteValue(builder, parameter))
                          .Finish());
  }
  builder.Finish(TableWriter(builder)
                     .Scalar(Parameters::kVersion, Parameters::kFormatVersion)
                     .List(Parameters::kEntries, entries)
                     .Finish());
  return Blob(Bytes(builder.GetBufferPointer(), builder.GetSize()));
}

}  // namespace

ModelParameters ReadParameters(Bytes model) {
  const Parameters stored(OpenModel(model));
  if (!stored.readable()) throw Error("the model's parameters are damaged, or of a newer version");
  ValueReader reader(16 * model.size());
  ModelParameters parameters;
  for (uint32_t i = 0; i < stored.count(); ++i) {
    const Parameter entry = stored.At(i);
    if (!entry.present()) {
      throw Error(fmt::format("the model's parameter {} ('{}') is damaged, or of a newer type", i,
                              Printable(ToString(entry.key()))));
    }
    parameters.push_back({reader.Text(entry.key()), entry.type(), reader.Value(entry)});
  }
  return parameters;
}

std::vector<uint8_t> WithParameters(Bytes model, const ModelParameters& parameters) {
  Graph graph = ReadGraph(model);
  graph.SetMetadata(Parameters::kMetadataName, WriteDictionary(parameters));
  if (parameters.empty()) graph.metadata.pop_back();
  return WriteGraph(graph);
}

}  // namespace sprat
