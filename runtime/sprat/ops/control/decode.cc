// TFLM_DECODE. Each output has two inputs: its bits, and a 16-byte header followed by its table.
#include "sprat/load/loader.h"
#include "sprat/ops/control/decoding.h"

namespace sprat {
namespace {

constexpr uint32_t kHeaderBytes = 16;
enum HeaderByte { kMethod, kHeaderVersion, kMethodVersion = 4, kWidths, kEntriesPerChannel };

SPRAT_COLD bool ReadStored(OpContext& op, const Tensor& tensor, Bytes* bytes) {
  const TensorStore& tensors = op.loader().tensors();
  const Ref address = tensors.ConstantAddress(tensors.record(tensor));
  if (!address.present() || address.region() != kConstantRegion) {
    return op.Invalid(tensor, SPRAT_TEXT("it must be stored in the model"));
  }
  *bytes = Bytes(static_cast<const uint8_t*>(tensor.data), tensor.bytes());
  return true;
}

SPRAT_COLD bool ReadEncoding(OpContext& op, int output, Encoding* encoding) {
  const Tensor ancillary = op.Input(2 * output + 1);
  Bytes header;
  if (!ReadStored(op, op.Input(2 * output), &encoding->bits) ||
      !ReadStored(op, ancillary, &header)) {
    return false;
  }
  if (header.size() < kHeaderBytes) return op.Invalid(ancillary, SPRAT_TEXT("it has no header"));
  encoding->method = static_cast<Encoding::Method>(header[kMethod]);
  if (encoding->method > Encoding::Method::kPruned || header[kHeaderVersion] != 1 ||
      header[kMethodVersion] != 1) {
    return op.Unsupported(SPRAT_TEXT("decoding method {}, version {}, is not supported"),
                          header[kMethod], Max(header[kHeaderVersion], header[kMethodVersion]));
  }
  encoding->table = Bytes(header.data() + kHeaderBytes, header.size() - kHeaderBytes);
  const uint32_t widths = header[kWidths];
  if (encoding->method == Encoding::Method::kHuffman) {
    encoding->index_bits = (widths >> 4) + 1;
    encoding->entry_bytes = (widths & 1) != 0 ? 4 : 2;
  } else {
    encoding->index_bits = widths & 7;
    encoding->entries_per_channel = header[kEntriesPerChannel];
  }
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareDecode(OpContext& op) {
  const int count = Max(op.output_count(), 1);
  if (!op.ExpectCounts(2 * count, 2 * count, count)) return false;
  for (int i = 0; i < count; ++i) {
    Encoding encoding;
    if (!ReadEncoding(op, i, &encoding) || !AddDecoding(op, encoding, op.Output(i))) return false;
  }
  return true;
}

}  // namespace sprat
