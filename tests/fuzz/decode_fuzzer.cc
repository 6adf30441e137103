// Decompresses constants with wild bits, tables and headers, in both forms that a file can hold.
#include "tests/fuzz/distort.h"
#include "tests/fuzz/target.h"
#include "tests/support/model_builder.h"

namespace sprat {
namespace {

using enum DataType;

GraphTensor DecodedTensor(Choices& c) {
  GraphTensor tensor{c.Pick({kInt8, kInt16, kInt32, kFloat32, kInt64, kBool}),
                     {c.Int(1, 4), c.Int(0, 40)}};
  if (c.OneIn(2)) {
    tensor.quantization.axis = c.Int(0, 1);
    tensor.quantization.scales.resize(tensor.shape[tensor.quantization.axis], 0.5F);
    tensor.quantization.zero_points.resize(tensor.quantization.scales.size(), 3);
  }
  return tensor;
}

// The fuzzer's own bytes first, and random ones after them.
std::vector<uint8_t> Payload(ModelBuilder& m, Choices& c, size_t bytes) {
  std::vector<uint8_t> data = c.Take(std::min<size_t>(bytes, 48));
  const std::vector<uint8_t> rest = m.random().Data(kUint8, bytes - data.size());
  data.insert(data.end(), rest.begin(), rest.end());
  return data;
}

int ByteConstant(ModelBuilder& m, const std::vector<uint8_t>& bytes) {
  return m.Constant({kUint8, {static_cast<int32_t>(bytes.size())}}, bytes);
}

int AddDecodeOperator(ModelBuilder& m, Choices& c) {
  const GraphTensor decoded = DecodedTensor(c);
  std::vector<uint8_t> ancillary(16);
  ancillary[0] = static_cast<uint8_t>(c.Int(0, 2));                                 // The method,
  ancillary[1] = ancillary[4] = 1;                                                  // two versions,
  ancillary[5] = static_cast<uint8_t>(c.Int(0, 255) & c.Pick({0x13, 0x37, 0xFF}));  // the widths,
  ancillary[6] = static_cast<uint8_t>(c.Pick({0, 2, 8, c.Int(0, 255)}));  // and a table's length.
  const std::vector<uint8_t> table = Payload(m, c, c.Int(0, 600));
  ancillary.insert(ancillary.end(), table.begin(), table.end());
  const int bits = ByteConstant(m, Payload(m, c, c.Int(0, 160)));
  const int output = m.Add(Op::kCustom, {bits, ByteConstant(m, ancillary)}, decoded);
  m.Producer(output).custom_name = "TFLM_DECODE";
  return output;
}

int AddCompressedConstant(ModelBuilder& m, Choices& c) {
  GraphTensor tensor = DecodedTensor(c);
  tensor.palette = Palette{c.Int(0, 8), Blob(Payload(m, c, c.Int(0, 600)))};
  tensor.data = Blob(Payload(m, c, c.Int(0, 160)));
  return m.AddTensor(tensor);
}

}  // namespace

Outcome TestInput(Bytes input) {
  Choices c(input);
  const TrialOptions options = TrialOptionsFrom(c.Int(0, (1 << 16) - 1));
  ModelBuilder m(c.Int(0, 255));
  const int decoded = c.OneIn(2) ? AddDecodeOperator(m, c) : AddCompressedConstant(m, c);
  for (int readers = c.Int(1, 2); readers > 0; --readers) {
    m.Output(c.OneIn(2) ? m.Add(Op::kReverseV2, {decoded, m.Ints({1})}, m.Like(decoded))
                        : m.Add(Op::kSqueeze, {decoded}, m.Like(decoded)));
  }
  Distort(m.graph(), c);
  std::vector<uint8_t> model = m.Build();
  // Only this reaches the structure of the metadata.
  if (c.OneIn(4)) Damage(model, m.random());
  return RunTrial(AsBytes(model), options).outcome;
}

std::vector<uint8_t> MakeInput(Random& random) { return RandomChoices(random); }

}  // namespace sprat
