#include "sprat/ops/control/decoding.h"

#include "sprat/kernels/reference/decode.h"
#include "sprat/load/loader.h"
#include "sprat/ops/model_bytes.h"

namespace sprat {
namespace {

using Method = Encoding::Method;

constexpr uint32_t kMostBytesDecodedAtLoad = 64;

SPRAT_COLD bool FindChannels(OpContext& op, const Tensor& output, DecodeParams* p) {
  const Quantization& quantization = output.quantization;
  p->channels = 1;
  p->channel_run = p->elements;
  if (!quantization.per_channel()) return true;
  p->channels = quantization.scales.size();
  // Some converters give a bias the axis of its filter.
  const int32_t axis = output.rank() == 1 ? 0 : quantization.axis;
  if (axis < 0 || axis >= output.rank() ||
      static_cast<uint32_t>(output.shape[axis]) != p->channels) {
    return op.Invalid(output, SPRAT_TEXT("its {} scales do not match axis {}"),
                      static_cast<int32_t>(p->channels), axis);
  }
  p->channel_run = static_cast<uint32_t>(output.shape.Product(axis + 1, output.rank()));
  return true;
}

SPRAT_COLD bool Describe(OpContext& op, const Encoding& encoding, const Tensor& output,
                         DecodeParams* p) {
  const bool huffman = encoding.method == Method::kHuffman;
  p->elements = static_cast<uint32_t>(output.elements());
  p->element_bytes = ElementBytes(output.type);
  p->bits_bytes = static_cast<uint32_t>(encoding.bits.size());
  p->index_bits = encoding.method == Method::kPruned ? 1 : encoding.index_bits;
  p->entry_bytes = huffman ? encoding.entry_bytes : p->element_bytes;
  if (p->element_bytes == 0 || p->element_bytes > (huffman ? p->entry_bytes / 2 : 8) ||
      output.variable) {
    return op.Unsupported(SPRAT_TEXT("this encoding of a tensor of type {type} is not supported"),
                          static_cast<int32_t>(output.type));
  }
  if (!FindChannels(op, output, p)) return false;
  p->table_entries = static_cast<uint32_t>(encoding.table.size()) / p->entry_bytes;
  if (huffman) return true;

  if (p->index_bits < 1 || p->index_bits > 7) {
    return op.Invalid(output, SPRAT_TEXT("its indices have {} bits, not 1 to 7"),
                      static_cast<int32_t>(p->index_bits));
  }
  if (DivideRoundingUp<uint32_t>(p->elements * p->index_bits, 8) > p->bits_bytes) {
    return op.Invalid(output, SPRAT_TEXT("its compressed data of {} bytes is too short"),
                      static_cast<int32_t>(p->bits_bytes));
  }
  if (encoding.method == Method::kPruned) return true;
  const uint32_t room = p->table_entries / p->channels;
  p->table_entries = encoding.entries_per_channel != 0 ? encoding.entries_per_channel : room;
  return (room > 0 && p->table_entries <= room) ||
         op.Invalid(output, SPRAT_TEXT("its table of values is too short for {} channels"),
                    static_cast<int32_t>(p->channels));
}

SPRAT_COLD bool AddZeroPoints(OpContext& op, const Tensor& output, DecodeParams* p) {
  auto* zero_points = op.AddTable<uint8_t>(p->channels, &p->zero_points);
  if (zero_points == nullptr) return false;
  for (uint32_t i = 0; i < p->channels; ++i) {
    zero_points[i] = static_cast<uint8_t>(output.quantization.zero_point(i));
  }
  return true;
}

}  // namespace

SPRAT_COLD bool AddDecoding(OpContext& op, const Encoding& encoding, const Tensor& output) {
  DecodeParams described = {};
  if (!Describe(op, encoding, output, &described)) return false;
  Loader& loader = op.loader();
  const ProgramBuilder::Mark start = loader.program().mark();
  const bool pruned = encoding.method == Method::kPruned;
  auto* p =
      op.AddStep<DecodeParams>(pruned                               ? SPRAT_KERNEL(DecodePruned)
                               : encoding.method == Method::kLookup ? SPRAT_KERNEL(DecodeLookup)
                                                                    : SPRAT_KERNEL(DecodeHuffman));
  if (p == nullptr) return false;
  *p = described;
  BindModelBytes(op, encoding.bits, &p->bits);
  BindModelBytes(op, encoding.table, &p->table);
  op.Write(output, &p->output);
  if (pruned && p->element_bytes == 1 && !AddZeroPoints(op, output, p)) return false;
  if (loader.failed()) return false;

  if (output.bytes() > kMostBytesDecodedAtLoad) {
    loader.program().buffer(loader.tensors().record(output).buffer).kind = BufferKind::kDecoded;
    return true;
  }
  return loader.program().Fold(start, op.model().file()) == Code::kOk ||
         op.Invalid(output, SPRAT_TEXT("its compressed data leads outside its table"));
}

}  // namespace sprat
