#include "sprat/backends/portable/kernels/blocked_twins.h"

#include "sprat/backends/portable/kernels/blocked_float.h"

namespace sprat::blocked {
namespace {

template <typename Base, typename Weight>
struct PlainInt8Blocks : Base {
  static constexpr int kPixels = 1;
  static constexpr int kBlocks = 1;
  static constexpr int kDepth = kTurnBytes / kBlock / sizeof(Weight);

  struct Weights {
    void Load(const uint8_t* turn) { values = reinterpret_cast<const Weight*>(turn); }

    const Weight* values;
  };

  struct Sums {
    void Start(const Int8Header& header) { memcpy(lanes, header.bias, sizeof(lanes)); }
    void Add(const typename Base::Value* corner, const int32_t* offsets, const Weights& weights) {
      for (int lane = 0; lane < kBlock; ++lane) {
        for (int k = 0; k < kDepth; ++k) {
          const int32_t at = Base::kDepthwise ? offsets[k] + lane : *offsets + k;
          lanes[lane] = WrappingAdd(lanes[lane], corner[at] * weights.values[lane * kDepth + k]);
        }
      }
    }

    int32_t lanes[kBlock];
  };

  struct Stage {
    Stage(const BlockedParams& params, const Int8Header& block) : p(params), header(block) {}

    void Store(const Sums* sums, BlockOutputs<int8_t> outputs) const {
      StoreEach(*this, sums, outputs);
    }
    void StoreOne(const Sums& sums, int32_t count, int8_t* to) const {
      for (int32_t i = 0; i < count; ++i) {
        const int32_t scaled = Rescale(sums.lanes[i], {header.multiplier[i], header.shift[i]});
        to[i] = static_cast<int8_t>(Clamp(WrappingAdd(scaled, p.output_zero_point), p.min, p.max));
      }
    }

    const BlockedParams& p;
    const Int8Header& header;
  };
};

struct PlainFloats {
  using Vector = float __attribute__((vector_size(16)));

  static void Clamp(Vector& x, float min, float max) {
    for (int i = 0; i < 4; ++i) x[i] = sprat::Clamp<float>(x[i], min, max);
  }
};

}  // namespace

Code ConvolveInt8(Step step) { return Convolve<PlainInt8Blocks<Int8Layout<int8_t>, int8_t>>(step); }
Code ConvolveInt8Depthwise(Step step) {
  return Convolve<PlainInt8Blocks<Int8DepthwiseLayout, int16_t>>(step);
}
Code ConvolveFloat(Step step) { return Convolve<FloatBlocks<PlainFloats, false, 2>>(step); }
Code ConvolveFloatDepthwise(Step step) { return Convolve<FloatBlocks<PlainFloats, true, 1>>(step); }

}  // namespace sprat::blocked
