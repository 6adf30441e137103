#include "sprat/backends/scalar/kernels/packed_depthwise.h"

#include "sprat/backends/scalar/kernels/riscv_depthwise.h"
#include "sprat/backends/scalar/kernels/thumb.h"

namespace sprat {
namespace scalar {

// All channels of one output row. The assembly knows this layout.
struct DepthwiseRow {
  const Channel3x3* channels;
  const int8_t* input;  // The middle row.
  int8_t* output;
  int32_t channel_count;
  int32_t above;  // From the middle row to the top one, or 0 if that is padding.
  int32_t below;
  // An output whose offset in its channel is below this reads no padding on its right.
  int32_t inner_bytes;
  int32_t pad_left;
  int32_t stride;
  int32_t zero_point;
  LayerEstimate estimate;
};

#if SPRAT_THUMB
extern "C" void SpratScalarDepthwiseRow(const DepthwiseRow* row);
#endif

namespace {

#if SPRAT_THUMB
constexpr auto ComputeRow = SpratScalarDepthwiseRow;
#elif SPRAT_RISCV
constexpr auto ComputeRow = SpratScalarRiscVDepthwiseRow;
#else
// Three inputs or three weights, one above the other.
struct Column {
  SPRAT_INLINE uint32_t Dot(const Column& other) const {
    return static_cast<uint32_t>(top * other.top + middle * other.middle + bottom * other.bottom);
  }

  int32_t top;
  int32_t middle;
  int32_t bottom;
};

SPRAT_INLINE Column Unpack(int32_t word) {
  return {static_cast<int8_t>(word >> 8), (word + (1 << 23)) >> 24, static_cast<int8_t>(word)};
}

template <int kStride>
SPRAT_INLINE void ComputeChannel(const DepthwiseRow& row, int32_t index) {
  const Channel3x3& channel = row.channels[index];
  Column left = Unpack(channel.columns[0]);
  Column centre = Unpack(channel.columns[1]);
  Column right = Unpack(channel.columns[2]);
  const int32_t above = row.above;
  const int32_t below = row.below;
  const int32_t zero_point = row.zero_point;
  auto bias = static_cast<uint32_t>(channel.bias);
  // A row of padding is a constant, so it moves from the weights to the bias.
  if (above == 0) {
    bias += static_cast<uint32_t>((left.top + centre.top + right.top) * zero_point);
    left.top = centre.top = right.top = 0;
  }
  if (below == 0) {
    bias += static_cast<uint32_t>((left.bottom + centre.bottom + right.bottom) * zero_point);
    left.bottom = centre.bottom = right.bottom = 0;
  }

  const int32_t step = row.channel_count;
  const int8_t* const input = row.input + index;
  int32_t next = 0;
  const auto load = [&] {
    const int8_t* middle = input + next;
    next += step;
    return Column{middle[above], *middle, middle[below]};
  };
  const Column padding = {zero_point, zero_point, zero_point};
  const Estimator estimate(&channel.scale, &row.estimate);
  int8_t* const output = row.output + index;
  const int32_t inner_bytes = row.inner_bytes;

  // The sums that lack two columns and one column.
  uint32_t begun = bias + left.Dot(row.pad_left != 0 ? padding : load());
  Column column = load();
  uint32_t nearly = begun + centre.Dot(column);
  if (kStride == 1) begun = bias + left.Dot(column);
  int32_t offset = 0;
  while (offset < inner_bytes) {
    column = load();
    output[offset] = estimate(nearly + right.Dot(column));
    offset += step;
    if (kStride == 1) {
      nearly = begun + centre.Dot(column);
      begun = bias + left.Dot(column);
    } else {
      if (offset > inner_bytes) return;
      nearly = bias + left.Dot(column) + centre.Dot(load());
    }
  }
  if (offset == inner_bytes) output[offset] = estimate(nearly + right.Dot(padding));
}

template <int kStride>
SPRAT_NOINLINE void ComputeChannels(const DepthwiseRow& row) {
  for (int32_t index = 0; index < row.channel_count; ++index) ComputeChannel<kStride>(row, index);
}

void ComputeRow(const DepthwiseRow* row) {
  if (row->stride == 1) {
    ComputeChannels<1>(*row);
  } else {
    ComputeChannels<2>(*row);
  }
}
#endif

}  // namespace
}  // namespace scalar

Code DepthwiseInt8Scalar3x3(Step step) {
  const auto& p = step.params<DepthwiseInt8Scalar3x3Params>();
  const Window& w = p.window;
  const int32_t row_bytes = w.input_w * w.input_c;
  const bool pads_right = (w.output_w - 1) * w.stride_w - w.pad_left + 2 >= w.input_w;
  scalar::DepthwiseRow row;
  row.channels = step.In<scalar::Channel3x3>(p.channels);
  row.output = step.Out<int8_t>(w.output);
  row.channel_count = w.input_c;
  row.inner_bytes = (w.output_w - 1) * w.input_c + (pads_right ? 0 : 1);
  row.pad_left = w.pad_left;
  row.stride = w.stride_w;
  row.zero_point = p.input_zero_point;
  row.estimate = p.estimate;
  const auto* image = step.In<int8_t>(w.input);
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * row_bytes) {
    for (int32_t y = 0; y < w.output_h; ++y, row.output += w.output_w * w.input_c) {
      const int32_t middle = y * w.stride_h - w.pad_top + 1;
      row.input = image + middle * row_bytes;
      row.above = middle > 0 ? -row_bytes : 0;
      row.below = middle + 1 < w.input_h ? row_bytes : 0;
      scalar::ComputeRow(&row);
    }
  }
  return Code::kOk;
}

}  // namespace sprat
