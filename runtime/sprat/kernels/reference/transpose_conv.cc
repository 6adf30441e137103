#include "sprat/kernels/reference/transpose_conv.h"

namespace sprat {
namespace {

template <typename Form>
Code TransposeConv(Step step) {
  const auto& p = step.params<TransposeConvParams>();
  if (!ShapeAgrees(step, p)) return Code::kShapeMismatch;
  const Window& w = p.window;
  const Form form(step, p.weights);
  const auto* image = step.In<typename Form::Input>(w.input);
  auto* output = step.Out<typename Form::Output>(w.output);
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * w.input_w * w.input_c) {
    for (int32_t y = 0; y < w.output_h; ++y) {
      const Sources rows(y + w.pad_top, w.filter_h, w.stride_h, w.input_h);
      for (int32_t x = 0; x < w.output_w; ++x) {
        const Sources columns(x + w.pad_left, w.filter_w, w.stride_w, w.input_w);
        for (int32_t c = 0; c < w.output_c; ++c) {
          typename Form::Sum sum = 0;
          for (int32_t i = rows.begin; i < rows.end; ++i) {
            const int32_t filter_row = c * w.filter_h + (rows.reach - i * w.stride_h);
            for (int32_t j = columns.begin; j < columns.end; ++j) {
              const auto* pixel = image + (i * w.input_w + j) * w.input_c;
              const int32_t tap = filter_row * w.filter_w + (columns.reach - j * w.stride_w);
              for (int32_t k = 0; k < w.input_c; ++k) {
                sum += form.Product(pixel[k], tap * w.input_c + k);
              }
            }
          }
          *output++ = form.Finish(sum, c);
        }
      }
    }
  }
  return Code::kOk;
}

}  // namespace

Code TransposeConvFloat(Step step) { return TransposeConv<FloatForm>(step); }
Code TransposeConvHybrid(Step step) { return TransposeConv<HybridForm>(step); }
Code TransposeConvInt8(Step step) { return TransposeConv<Int8Form>(step); }
Code TransposeConvUint8(Step step) { return TransposeConv<Uint8Form>(step); }
Code TransposeConvInt16(Step step) { return TransposeConv<Int16Form>(step); }

}  // namespace sprat
