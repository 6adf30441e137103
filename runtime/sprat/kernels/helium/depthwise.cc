#include "sprat/kernels/helium/depthwise.h"

#include "sprat/kernels/helium/block_copy.h"

namespace sprat {
namespace helium {
namespace {

// For the window whose first tap is at `top` and `left`.
void PlaceTaps(const Window& w, int32_t top, int32_t left, const int8_t* padding, Tap* tap) {
  const Tap outside = {static_cast<uint32_t>(reinterpret_cast<uintptr_t>(padding)), 0};
  const auto width = static_cast<uint32_t>(w.input_w);
  const auto channels = static_cast<uint32_t>(w.input_c);
  const auto dilation = static_cast<uint32_t>(w.dilation_w);
  const int32_t filter_w = w.filter_w;
  for (int32_t rows = w.filter_h; rows > 0; --rows, top += w.dilation_h) {
    const uint32_t limit = top >= 0 && top < w.input_h ? width : 0;
    const uint32_t row = static_cast<uint32_t>(top) * width;
    auto x = static_cast<uint32_t>(left);
    for (const Tap* end = tap + filter_w; tap != end; ++tap, x += dilation) {
      *tap = x < limit ? Tap{(row + x) * channels, 1} : outside;
    }
  }
}

// How many outputs, from one whose window starts at `first`, have theirs wholly inside; else 1.
int32_t RunLength(int32_t first, int32_t reach, int32_t size, int32_t stride) {
  return first < 0 || first + reach > size ? 1 : (size - reach - first) / stride + 1;
}

}  // namespace

#ifndef __ARM_FEATURE_MVE

void SpratHeliumDepthwiseRun(const DepthwiseJob* job, const int8_t* input, int8_t* output,
                             int32_t pixels) {
  const DepthwiseShape& shape = *job->shape;
  const int8_t padding = reinterpret_cast<const int8_t*>(job->taps)[-1];
  for (int32_t pixel = 0; pixel < pixels; ++pixel) {
    for (int32_t c = 0; c < shape.channels; ++c) {
      const int32_t block = c / kBlockChannels;
      const int32_t lane = c % kBlockChannels;
      const int32_t source = job->sources != nullptr
                                 ? job->sources[block].first + job->sources[block].offsets[lane]
                                 : c;
      const int8_t* origin = input + pixel * shape.pixel_step + source;
      int32_t sum = job->constants[block].biases[lane];
      for (int32_t t = 0; t < shape.taps; ++t) {
        const int8_t value = job->taps[t].inside != 0 ? origin[job->taps[t].offset] : padding;
        sum += value * job->weights[t * shape.channels + c];
      }
      *output++ = ToOutput(sum, job->constants[block].scales[lane], shape.stage);
    }
  }
}

#endif  // __ARM_FEATURE_MVE

}  // namespace helium

Code HeliumDepthwise(Step step) {
  using helium::kVectorBytes;
  const auto& p = step.params<helium::DepthwiseParams>();
  const Window& w = p.window;
  const auto* image = step.In<int8_t>(w.input);
  auto* output = step.Out<int8_t>(w.output);
  auto* padding = step.Out<int8_t>(p.scratch);
  auto* taps = reinterpret_cast<helium::Tap*>(padding + kVectorBytes);
  helium::SpratHeliumFill(padding, p.input_zero_point, kVectorBytes);
  const helium::DepthwiseJob job = {taps, step.In<int8_t>(p.weights),
                                    step.In<helium::BlockConstants>(p.constants),
                                    step.OptionalIn<helium::BlockSources>(p.sources), &p.shape};
  const int32_t reach_h = (w.filter_h - 1) * w.dilation_h + 1;
  const int32_t reach_w = (w.filter_w - 1) * w.dilation_w + 1;
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * w.input_w * w.input_c) {
    for (int32_t y = 0, x = 0; y < w.output_h;) {
      const int32_t top = y * w.stride_h - w.pad_top;
      const int32_t left = x * w.stride_w - w.pad_left;
      helium::PlaceTaps(w, top, left, padding, taps);
      int32_t run = 0;
      if (w.output_w == 1) {  // Work down the image instead.
        run = Min(helium::RunLength(top, reach_h, w.input_h, w.stride_h), w.output_h - y);
        y += run;
      } else {
        run = Min(helium::RunLength(left, reach_w, w.input_w, w.stride_w), w.output_w - x);
        x = x + run < w.output_w ? x + run : 0;
        y += x == 0 ? 1 : 0;
      }
      helium::SpratHeliumDepthwiseRun(&job, image, output, run);
      output += run * w.output_c;
    }
  }
  return Code::kOk;
}

}  // namespace sprat
