#include "toolkit/record/record.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/emit/runtime_sources.h"
#include "compiler/error.h"
#include "compiler/interpreter_options.h"
#include "sprat/ops/quantization.h"
#include "sprat/watch/recorder.h"
#include "toolkit/files/file.h"
#include "toolkit/run/device_run.h"
#include "toolkit/run/feed.h"

namespace sprat {
namespace {

// Keeps the stream until it is as large as a file may be.
struct Stream {
  static void Append(void* context, Bytes bytes) {
    auto& stream = *static_cast<Stream*>(context);
    stream.full = stream.full || stream.bytes.size() + bytes.size() > kMaxFileBytes;
    if (!stream.full) stream.bytes += AsText(bytes);
  }

  std::string bytes;
  bool full = false;
};

// What was recorded before a failure shows where it came from, so a failure is only a warning.
void InvokeAll(Interpreter& interpreter, const Feed& feed, std::vector<std::string>& warnings) {
  for (int64_t invocation = 0; invocation < feed.invocations(); ++invocation) {
    for (int i = 0; i < interpreter.input_count(); ++i) {
      std::ranges::copy(feed.Data(i, invocation), static_cast<char*>(interpreter.input_data(i)));
    }
    if (const Status status = interpreter.Invoke(); !status.ok()) {
      warnings.push_back(fmt::format("the recording ends where invocation {} failed: {}",
                                     invocation, ToString(status)));
      return;
    }
  }
}

// The interpreter's firmware, with a recorder and the room that its steps need.
GeneratedCode RecordingFirmware(Bytes model, CompileOptions build, uint32_t arena_bytes) {
  constexpr std::string_view kOptions = "  sprat::LoadOptions options;\n";
  constexpr uint32_t kInterpreterBytes = 256;  // Ample for the object at the arena's start.
  build.name = "model";
  build.interpreter = true;
  build.error_text = true;
  GeneratedCode code = Compile(model, build);
  std::string& source = code.files.at("model.cc");
  source.insert(source.find(kOptions) + kOptions.size(),
                "  sprat::Observer* StartRecording();\n  options.observer = StartRecording();\n");
  code.arena_bytes = arena_bytes + kInterpreterBytes;
  code.files.at("model.h") +=
      fmt::format("#undef MODEL_ARENA_BYTES\n#define MODEL_ARENA_BYTES {}U\n", code.arena_bytes);

  RuntimeSources recorder;
  recorder.AddFile("sprat/watch/recorder.h");
  code.files.merge(recorder.Files(true));
  AddEmbeddedFile("boards/harness/record.cc", code.files);
  return code;
}

Array Convert(const Array& from, const PortInfo& source, const PortInfo& port) {
  Array to{port.type, from.shape};
  const size_t width = ElementBytes(port.type);
  const IntRange range = RangeOf(port.type);
  for (int64_t i = 0; i < from.elements(); ++i) {
    const auto real = static_cast<float>(from.type == DataType::kFloat32
                                             ? from.At(i)
                                             : (from.At(i) - source.zero_point) * source.scale);
    int64_t stored = BitCast<uint32_t>(real);
    if (port.type != DataType::kFloat32)
      stored = Clamp<int64_t>(int64_t{RoundToInt(real / port.scale)} + port.zero_point, range.min,
                              range.max);
    to.data.append(reinterpret_cast<const char*>(&stored), width);
  }
  return to;
}

}  // namespace

Recording Record(Bytes model, const std::vector<Array>& inputs, RecordOptions options,
                 std::vector<std::string>& warnings) {
  CompileOptions& build = options.build;
  const Feed feed(inputs, StoredPorts(model, build.signature), build.input_shapes);
  build.input_shapes = feed.input_shapes();
  if (options.resolver != nullptr && build.target != Target::kHost)
    throw Error("a resolver can be given for the host alone");

  Stream stream;
  Recorder recorder(Stream::Append, &stream);
  InterpreterOptions load(build);
  load->load.observer = &recorder;
  if (options.resolver != nullptr) load->resolver = options.resolver;
  HostInterpreter interpreter(model, *load);
  if (!build.signature.empty()) Check(interpreter->SelectSignature(build.signature.c_str()));
  if (stream.bytes.empty()) return {};  // There is no operator.

  if (build.target == Target::kHost) {
    InvokeAll(*interpreter, feed, warnings);
  } else {
    GeneratedCode code = RecordingFirmware(model, build, interpreter->memory_use().arena_bytes);
    DeviceResult device = RunOnDevice(
        {build.target, std::move(code), LoadedPorts(*interpreter), feed, options.timeout_seconds});
    stream.bytes = std::move(device.execution.files["recording.bin"]);
  }
  if (stream.full)
    throw Error(
        fmt::format("the recording would pass {} bytes; give fewer invocations", kMaxFileBytes));
  return ParseRecordingStream(stream.bytes, warnings);
}

std::vector<Array> ConvertInputs(std::vector<Array> inputs, Bytes source, Bytes model,
                                 const std::string& signature) {
  const std::vector<PortInfo> from = StoredPorts(source, signature).inputs;
  const std::vector<PortInfo> to = StoredPorts(model, signature).inputs;
  const auto is_scaled = [](const PortInfo& port) {
    return port.scale > 0 && port.type != DataType::kFloat32 && ElementBytes(port.type) <= 2;
  };
  for (size_t i = 0; i < std::min({inputs.size(), from.size(), to.size()}); ++i) {
    const bool real = inputs[i].type == DataType::kFloat32;
    const bool scaled = inputs[i].type == from[i].type && is_scaled(from[i]);
    if ((real && is_scaled(to[i])) ||
        (scaled && (is_scaled(to[i]) || to[i].type == DataType::kFloat32))) {
      inputs[i] = Convert(inputs[i], from[i], to[i]);
    }
  }
  return inputs;
}

}  // namespace sprat
