#include "sprat/kernels/reference/strided_copy.h"

namespace sprat {
namespace {

#if defined(__ARM_FEATURE_UNALIGNED) || defined(__x86_64__) || defined(__aarch64__)
using Word __attribute__((may_alias, aligned(1))) = uint32_t;
#else
using Word __attribute__((may_alias)) = uint32_t;
#endif

// Runs are often short, so this is inline where CopyForward would be a call.
SPRAT_INLINE void Move(const uint8_t* from, uint8_t* to, int32_t bytes) {
  const uint8_t* const end = from + bytes;
  if ((reinterpret_cast<uintptr_t>(from) | reinterpret_cast<uintptr_t>(to)) % alignof(Word) == 0) {
    for (const uint8_t* stop = end - (bytes & 15); from != stop; from += 16, to += 16) {
      const auto* source = reinterpret_cast<const Word*>(from);
      auto* target = reinterpret_cast<Word*>(to);
      const uint32_t words[4] = {source[0], source[1], source[2], source[3]};
      target[0] = words[0];
      target[1] = words[1];
      target[2] = words[2];
      target[3] = words[3];
    }
    for (; end - from >= 4; from += 4, to += 4) {
      *reinterpret_cast<Word*>(to) = *reinterpret_cast<const Word*>(from);
    }
  }
  while (from != end) *to++ = *from++;
}

struct Row {
  int32_t runs;
  int32_t run_bytes;
  int32_t from_stride;
  int32_t to_stride;
};

// Tests its count before it steps, as a reversed row would step out of its buffer.
SPRAT_NOINLINE void CopyRow(const uint8_t* from, uint8_t* to, const Row& shared_row) {
  Row row = shared_row;
  if (row.run_bytes == 1) {
    for (;; from += row.from_stride, to += row.to_stride) {
      *to = *from;
      if (--row.runs == 0) return;
    }
  }
  for (;; from += row.from_stride, to += row.to_stride) {
    Move(from, to, row.run_bytes);
    if (--row.runs == 0) return;
  }
}

}  // namespace

void CopyOutOfView(const uint8_t* from, uint8_t* to, const ViewLayout& layout,
                   const ViewAxis* axes) {
  const ViewAxis inner = axes[layout.rank - 1];
  const Row row{inner.count, layout.run_bytes, inner.stride, layout.run_bytes};
  const int32_t row_bytes = row.runs * row.run_bytes;
  RowCursor cursor(layout, axes);
  do {
    CopyRow(from + cursor.offset(), to, row);
    to += row_bytes;
  } while (cursor.Advance());
}

void CopyIntoView(const uint8_t* from, uint8_t* to, const ViewLayout& layout,
                  const ViewAxis* axes) {
  const ViewAxis inner = axes[layout.rank - 1];
  const Row row{inner.count, layout.run_bytes, layout.run_bytes, inner.stride};
  const int32_t row_bytes = row.runs * row.run_bytes;
  RowCursor cursor(layout, axes);
  do {
    CopyRow(from, to + cursor.offset(), row);
    from += row_bytes;
  } while (cursor.Advance());
}

Code StridedRead(Step step) {
  const auto& p = step.params<StridedCopyParams>();
  CopyOutOfView(step.In(p.input), step.Out(p.output), p.layout,
                step.trailing<ViewAxis, StridedCopyParams>());
  return Code::kOk;
}

Code StridedWrite(Step step) {
  const auto& p = step.params<StridedCopyParams>();
  CopyIntoView(step.In(p.input), step.Out(p.output), p.layout,
               step.trailing<ViewAxis, StridedCopyParams>());
  return Code::kOk;
}

}  // namespace sprat
