#include "sprat/backends/dsp/kernels/panel_conv.h"

#include "sprat/backends/portable/kernels/gather.h"

namespace sprat {
namespace dsp {

extern "C" {
PanelRoutine sprat_dsp_float_tile_4;
PanelRoutine sprat_dsp_float_tile_1;
PanelRoutine sprat_dsp_half_tile;
}

int32_t SumHalfRow(const uint8_t* row, const uint8_t* weights, int32_t depth) {
  int32_t sum = 0;
  for (int32_t k = 0; k < depth; k += 4) {
    const auto quad = LoadUnaligned<uint32_t>(weights + 2 * k);
    sum = AddProducts(sum, LoadUnaligned<uint32_t>(row + 2 * k), EvenBytes(quad));
    sum = AddProducts(sum, LoadUnaligned<uint32_t>(row + 2 * k + 4), OddBytes(quad));
  }
  return sum;
}

namespace {

// Copies `bytes`, or writes zeros if there is no source. Both ends are aligned to `element` bytes.
SPRAT_INLINE uint8_t* CopyElements(const uint8_t* from, int32_t bytes, int32_t element,
                                   uint8_t* to) {
  uint8_t* const end = to + bytes;
#if SPRAT_HAS_DSP
  if (from != nullptr && (element == 4 || ((AlignmentBits(from) | AlignmentBits(to)) & 3) == 0)) {
    while (end - to >= 16) {
      __asm__("ldm %0!, {r4, r5, r6, r8}\n\tstm %1!, {r4, r5, r6, r8}"
              : "+r"(from), "+r"(to)
              :
              : "r4", "r5", "r6", "r8", "memory");
    }
  }
#endif
  for (; from == nullptr && end - to >= 8; to += 8) {
    uint32_t zero = 0;
    __asm__("" : "+r"(zero));
    StoreUnaligned(to, 0, zero);
    StoreUnaligned(to, 1, zero);
  }
  for (; to != end; to += element) {
    uint32_t value = 0;
    if (from != nullptr) {
      value = element == 4 ? LoadUnaligned<uint32_t>(__builtin_assume_aligned(from, 4))
                           : LoadUnaligned<uint16_t>(__builtin_assume_aligned(from, 2));
      from += element;
    }
    // An opaque value keeps the compiler from calling memcpy or memset, which start slowly.
    __asm__("" : "+r"(value));
    if (element == 4) {
      StoreUnaligned(__builtin_assume_aligned(to, 4), 0, value);
    } else {
      StoreUnaligned(__builtin_assume_aligned(to, 2), 0, static_cast<uint16_t>(value));
    }
  }
  return end;
}

SPRAT_NOINLINE void GatherEdgePatch(const Window& w, const PixelCursor& at, int32_t element,
                                    const uint8_t* input, uint8_t* patch) {
  const InsideTaps rows = at.Rows(w);
  const InsideTaps columns = at.Columns(w);
  const int32_t tap = w.input_c * element;
  if (rows.count() * columns.count() != w.filter_h * w.filter_w) {
    CopyElements(nullptr, w.filter_h * w.filter_w * tap, element, patch);
  }
  const int32_t together = w.dilation_w == 1 ? columns.count() : 1;
  const uint8_t* corner = input + at.Corner(w, rows, columns) * tap;
  for (int32_t j = 0; j < columns.count(); j += together) {
    for (int32_t i = 0; i < rows.count(); ++i) {
      CopyElements(corner + (i * w.dilation_h * w.input_w + j * w.dilation_w) * tap, together * tap,
                   element, patch + ((rows.begin + i) * w.filter_w + columns.begin + j) * tap);
    }
  }
}

// Copies the next `count` patches, `pitch` bytes apart.
template <int32_t kElement>
SPRAT_NOINLINE void GatherPatches(const Window& w, const uint8_t* input, int32_t count,
                                  int32_t pitch, PixelCursor* next, uint8_t* patches) {
  const int32_t tap = w.input_c * kElement;
  // The taps of a dilated filter of one row are runs, as the rows of any other are.
  const bool spread = w.dilation_w != 1;
  const int32_t runs = spread ? w.filter_w : w.filter_h;
  const int32_t run = spread ? tap : w.filter_w * tap;
  const int32_t run_stride = (spread ? w.dilation_w : w.dilation_h * w.input_w) * tap;
  const int32_t last_x =
      spread && w.filter_h > 1 ? -1 : w.input_w - 1 - (w.filter_w - 1) * w.dilation_w;
  const int32_t last_y = w.input_h - 1 - (w.filter_h - 1) * w.dilation_h;
  for (; count > 0; --count, patches += pitch, next->Advance(w)) {
    const int32_t y = next->y * w.stride_h - w.pad_top;
    const int32_t x = next->x * w.stride_w - w.pad_left;
    if ((x | y) < 0 || x > last_x || y > last_y) {
      GatherEdgePatch(w, *next, kElement, input, patches);
      continue;
    }
    const uint8_t* corner = input + ((next->batch * w.input_h + y) * w.input_w + x) * tap;
    uint8_t* to = patches;
    for (int32_t i = 0; i < runs; ++i) {
      to = CopyElements(corner + i * run_stride, run, kElement, to);
    }
  }
}

struct FloatTiles {
  static constexpr int32_t kRows = kFloatTileRows;
  static constexpr int32_t kColumns = 4;
  static constexpr int32_t kOutputBytes = 4;
  static constexpr int32_t PanelBytes(int32_t depth) { return FloatPanelBytes(depth); }
#if SPRAT_HAS_DSP && defined(__ARM_FP)
  static void Whole(const PanelJob* job, const uint8_t* rows, uint8_t* output) {
    sprat_dsp_float_tile_4(job, rows, output);
  }
  static void Single(const PanelJob* job, const uint8_t* rows, uint8_t* output) {
    sprat_dsp_float_tile_1(job, rows, output);
  }
#else
  static void Whole(const PanelJob* job, const uint8_t* rows, uint8_t* output) {
    MultiplyFloatPanels(*job, kRows, rows, output);
  }
  static void Single(const PanelJob* job, const uint8_t* rows, uint8_t* output) {
    MultiplyFloatPanels(*job, 1, rows, output);
  }
#endif
};

struct HalfTiles {
  static constexpr int32_t kRows = kHalfTileRows;
  static constexpr int32_t kColumns = 2;
  static constexpr int32_t kOutputBytes = 2;
  static constexpr int32_t PanelBytes(int32_t depth) { return HalfPanelBytes(depth); }

  static void Whole(const PanelJob* job, const uint8_t* rows, uint8_t* output) {
#if SPRAT_HAS_DSP
    sprat_dsp_half_tile(job, rows, output);
#else
    for (int32_t row = 0; row < kRows; ++row) {
      auto* results = reinterpret_cast<int16_t*>(output + row * job->output_stride);
      for (const uint8_t* panel = job->panels; panel != job->panels_end;
           panel += PanelBytes(job->depth)) {
        for (int32_t lane = 0; lane < 2; ++lane) {
          const int32_t sum =
              WrappingAdd(LoadUnaligned<int32_t>(panel, lane),
                          SumHalfRow(rows + row * job->pitch, panel + 8 + 4 * lane, job->depth));
          const auto scale = LoadUnaligned<uint32_t>(panel + 8 + 2 * job->depth, lane);
          const auto high = static_cast<int32_t>((int64_t{sum} * High(scale)) >> 16);
          *results++ = static_cast<int16_t>(
              Clamp<int32_t>(((high >> (Low(scale) - 1)) + 1) >> 1, job->min, job->max));
        }
      }
    }
#endif
  }

  // The one row is computed twice.
  static void Single(const PanelJob* job, const uint8_t* rows, uint8_t* output) {
    PanelJob twice = *job;
    twice.pitch = twice.output_stride = 0;
    Whole(&twice, rows, output);
  }
};

template <typename Tiles>
SPRAT_INLINE Code RunPanels(Step step) {
  constexpr int32_t kBytes = Tiles::kOutputBytes;
  const auto& p = step.params<ConvDspPanelParams>();
  const Window w = IsColumn(p.window) && p.window.batches == 1 ? ColumnAsRow(p.window) : p.window;
  const int32_t output_stride = w.output_c * kBytes;
  const PanelProduct<Tiles> product(
      {step.In(p.panels), nullptr, p.depth, p.depth * kBytes, output_stride, p.min, p.max},
      w.output_c);
  const int32_t pixels = w.batches * w.output_h * w.output_w;
  uint8_t* output = step.Out(w.output);
  if (!p.patches.present()) {
    product.Multiply(step.In(w.input), pixels, output);
    return Code::kOk;
  }
  PixelCursor next;
  for (int32_t left = pixels; left > 0;
       left -= Tiles::kRows, output += Tiles::kRows * output_stride) {
    const int32_t count = left < Tiles::kRows ? left : Tiles::kRows;
    GatherPatches<kBytes>(w, step.In(w.input), count, p.depth * kBytes, &next, step.Out(p.patches));
    product.Multiply(step.In(p.patches), count, output);
  }
  return Code::kOk;
}

}  // namespace
}  // namespace dsp

Code ConvFloatDspPanels(Step step) { return dsp::RunPanels<dsp::FloatTiles>(step); }
Code ConvInt16DspPanels(Step step) { return dsp::RunPanels<dsp::HalfTiles>(step); }

}  // namespace sprat
