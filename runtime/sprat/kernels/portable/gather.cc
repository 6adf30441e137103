#include "sprat/kernels/portable/gather.h"

namespace sprat {

void GatherWindow(const Window& w, const PixelCursor& at, const GatherSource& source, void* row) {
  const InsideTaps rows = at.Rows(w);
  const InsideTaps columns = at.Columns(w);
  const int32_t tap = source.tap_bytes;
  if (rows.count() != w.filter_h || columns.count() != w.filter_w) {
    __builtin_memset(row, source.padding, static_cast<size_t>(w.filter_h * w.filter_w * tap));
  }
  // Taps that are neighbours in the input make one run.
  const bool joined = w.dilation_w == 1 && tap == source.pixel_stride;
  const int32_t runs = joined ? 1 : columns.count();
  const auto run_bytes = static_cast<size_t>(joined ? columns.count() * tap : tap);
  const int32_t corner = at.Corner(w, rows, columns);
  for (int32_t i = 0; i < rows.count(); ++i) {
    const int32_t pixel = corner + i * w.dilation_h * w.input_w;
    uint8_t* to =
        static_cast<uint8_t*>(row) + ((rows.begin + i) * w.filter_w + columns.begin) * tap;
    for (int32_t j = 0; j < runs; ++j, to += tap) {
      const uint8_t* from = source.first_pixel + (pixel + j * w.dilation_w) * source.pixel_stride;
      __builtin_memcpy(to, from, run_bytes);
    }
  }
}

}  // namespace sprat
