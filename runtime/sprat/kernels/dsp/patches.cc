#include "sprat/kernels/dsp/patches.h"

namespace sprat::dsp {

// Widens `runs` runs of `quads` quads from each of two patches. Both counts are positive.
struct WidenTask {
  int32_t quads;
  int32_t runs;
  int32_t source_stride;  // From one run to the next, in bytes.
  int32_t target_gap;     // Bytes left out between runs.
  uint32_t offset;
};

extern "C" void sprat_dsp_widen(const int8_t* first, const int8_t* second, uint32_t* target,
                                const WidenTask& task);

namespace {

SPRAT_INLINE void WidenQuad(uint32_t quad, uint32_t offset, uint32_t* target) {
  target[0] = AddEvenBytes(offset, quad);
  target[2] = AddOddBytes(offset, quad);
}

void Widen(const int8_t* first, const int8_t* second, uint32_t* target, const WidenTask& task) {
#if SPRAT_HAS_DSP
  sprat_dsp_widen(first, second, target, task);
#else
  for (int32_t run = 0; run < task.runs; ++run) {
    const int32_t start = run * task.source_stride;
    if (run > 0) target += task.target_gap / 4;
    for (int32_t i = 0; i < task.quads; ++i, target += 4) {
      const uint32_t other = LoadQuad(second + start + 4 * i);
      WidenQuad(LoadQuad(first + start + 4 * i), task.offset, target);
      WidenQuad(other, task.offset, target + 1);
    }
  }
#endif
}

SPRAT_INLINE void WidenNine(const int8_t* top, int32_t stride, uint32_t offset, uint32_t* target) {
  const int8_t* middle = top + stride;
  const int8_t* bottom = middle + stride;
  const uint32_t quads[] = {
      LoadQuad(top),
      LoadQuad(top + 3),
      LoadUnaligned<uint16_t>(top + 7) | LoadQuad(middle) << 16,
      LoadQuad(middle + 2),
      LoadQuad(middle + 5) >> 8 | LoadQuad(bottom) << 24,
      LoadQuad(bottom + 1),
      LoadQuad(bottom + 5),
  };
#pragma GCC unroll 7
  for (int i = 0; i < 7; ++i) WidenQuad(quads[i], offset, target + 4 * i);
  target[2] &= 0xFFFFU;  // The head is three bytes.
}

uint32_t InsideCount(int32_t size, int32_t filter, int32_t dilation) {
  return static_cast<uint32_t>(Max<int32_t>(size - (filter - 1) * dilation, 0));
}

}  // namespace

PatchReader::PatchReader(const PatchParams& params, const int8_t* input)
    : p_(params),
      next_{input, -params.window.pad_top, -params.window.pad_left},
      depth_(params.window.filter_h * params.window.filter_w * params.window.input_c),
      columns_left_(params.window.output_w),
      rows_left_(params.window.output_h),
      inside_h_(
          InsideCount(params.window.input_h, params.window.filter_h, params.window.dilation_h)),
      inside_w_(
          InsideCount(params.window.input_w, params.window.filter_w, params.window.dilation_w)),
      offset_(Pair(params.offset, params.offset)) {}

SPRAT_INLINE PatchReader::Corner PatchReader::Next() {
  const Window& w = p_.window;
  const Corner corner = next_;
  next_.x += w.stride_w;
  if (__builtin_expect(--columns_left_ == 0, false)) {
    columns_left_ = w.output_w;
    next_.x = -w.pad_left;
    next_.y += w.stride_h;
    if (--rows_left_ == 0) {
      rows_left_ = w.output_h;
      next_.y = -w.pad_top;
      next_.image += w.input_h * w.input_w * w.input_c;
    }
  }
  return corner;
}

SPRAT_INLINE const int8_t* PatchReader::Inside(const Corner& corner) const {
  if (static_cast<uint32_t>(corner.y) >= inside_h_ ||
      static_cast<uint32_t>(corner.x) >= inside_w_) {
    return nullptr;
  }
  return corner.image + (corner.y * p_.window.input_w + corner.x) * p_.window.input_c;
}

void PatchReader::CopyAt(const Corner& corner, int8_t* target) const {
  const Window& w = p_.window;
  if (Inside(corner) == nullptr) __builtin_memset(target, p_.padding, static_cast<size_t>(depth_));
  // Adjacent columns are copied together.
  const int32_t together = w.dilation_w == 1 ? w.filter_w : 1;
  const int32_t target_stride = w.filter_w * w.input_c;
  for (int32_t column = 0; column < w.filter_w; column += together) {
    const int32_t x = corner.x + column * w.dilation_w;
    const int32_t left = Max<int32_t>(x, 0);
    const int32_t count = Min(x + together, w.input_w) - left;
    if (count <= 0) continue;
    const int32_t bytes = count * w.input_c;
    int32_t at = (column + left - x) * w.input_c;
    for (int32_t y = corner.y; at < depth_; y += w.dilation_h, at += target_stride) {
      if (static_cast<uint32_t>(y) >= static_cast<uint32_t>(w.input_h)) continue;
      __builtin_memcpy(target + at, corner.image + (y * w.input_w + left) * w.input_c,
                       static_cast<size_t>(bytes));
    }
  }
}

void PatchReader::Copy(int8_t* target) {
  if (p_.layout != PatchLayout::kPixels) return CopyAt(Next(), target);
  __builtin_memcpy(target, next_.image, static_cast<size_t>(depth_));
  next_.image += depth_;
}

void PatchReader::WidenRuns(const int8_t* source, int32_t spacing, int32_t pairs,
                            uint32_t* target) const {
  WidenTask task = {depth_ >> 2, pairs, 2 * spacing, 0, offset_};
  if (const int32_t head = depth_ & 3) {
    const uint32_t even_mask = head > 2 ? UINT32_MAX : 0xFFFFU;
    const uint32_t odd_mask = head > 1 ? 0xFFFFU : 0;
    for (int32_t i = 0; i < 2 * pairs; ++i) {
      const uint32_t quad = LoadQuad(source + i * spacing);
      uint32_t* words = target + (i >> 1) * 4 * (task.quads + 1) + (i & 1);
      words[0] = AddEvenBytes(offset_, quad) & even_mask;
      words[2] = AddOddBytes(offset_, quad) & odd_mask;
    }
    if (task.quads == 0) return;
    source += head;
    target += 4;
    task.target_gap = 16;
  }
  Widen(source, source + spacing, target, task);
}

SPRAT_INLINE void PatchReader::WidenPair(uint32_t* target) {
  const Window& w = p_.window;
  const Corner corners[] = {Next(), Next()};
  const int8_t* first = Inside(corners[0]);
  const int8_t* second = Inside(corners[1]);
  if (first != nullptr && second != nullptr && p_.layout != PatchLayout::kBytes) {
    const int32_t stride = WrappingMultiply(w.dilation_h, w.input_w * w.input_c);
    if (p_.layout == PatchLayout::kQuads) {
      Widen(first, second, target, {w.filter_w * w.input_c >> 2, w.filter_h, stride, 0, offset_});
    } else {
      WidenNine(first, stride, offset_, target);
      WidenNine(second, stride, offset_, target + 1);
    }
    return;
  }
  // Widening starts far enough below the copies never to catch up with them.
  const int32_t spacing = 4 * QuadsOf(depth_);
  int8_t* bytes = reinterpret_cast<int8_t*>(target) + 3 * spacing + 4;
  CopyAt(corners[0], bytes);
  CopyAt(corners[1], bytes + spacing);
  WidenRuns(bytes, spacing, 1, target);
}

void PatchReader::WidenPairs(int32_t pairs, uint32_t* target) {
  if (p_.layout == PatchLayout::kPixels) {
    WidenRuns(next_.image, depth_, pairs, target);
    next_.image += 2 * pairs * depth_;
    return;
  }
  for (; pairs > 0; --pairs, target += 4 * QuadsOf(depth_)) WidenPair(target);
}

}  // namespace sprat::dsp
