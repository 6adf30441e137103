// The instructions of the DSP extension that C++ code uses, each with its meaning in plain C++.
// A "pair" is two signed halfwords in a word, and a "quad" four signed bytes.
#ifndef SPRAT_BACKENDS_DSP_KERNELS_SIMD_H_
#define SPRAT_BACKENDS_DSP_KERNELS_SIMD_H_

#include <stdint.h>

#include "sprat/backends/dsp/kernels/isa.h"
#include "sprat/base/config.h"
#include "sprat/base/utility.h"
#include "sprat/kernels/alignment.h"
#include "sprat/kernels/fixed_point.h"

namespace sprat::dsp {

constexpr uint32_t Pair(int32_t low, int32_t high) {
  return (static_cast<uint32_t>(low) & 0xFFFFU) | static_cast<uint32_t>(high) << 16;
}
constexpr int32_t Low(uint32_t pair) { return static_cast<int16_t>(pair); }
constexpr int32_t High(uint32_t pair) { return static_cast<int32_t>(pair) >> 16; }

constexpr uint32_t RepeatByte(int32_t value) { return static_cast<uint8_t>(value) * 0x01010101U; }
constexpr int32_t ByteOf(uint32_t quad, int index) {
  return static_cast<int8_t>(quad >> (8 * index));
}

SPRAT_INLINE uint32_t LoadQuad(const int8_t* bytes) { return LoadUnaligned<uint32_t>(bytes); }
SPRAT_INLINE void StoreQuad(int8_t* bytes, uint32_t quad) { StoreUnaligned(bytes, 0, quad); }

#if SPRAT_HAS_DSP

SPRAT_INLINE uint32_t EvenBytes(uint32_t quad) {
  __asm__("sxtb16 %0, %1" : "=r"(quad) : "r"(quad));
  return quad;
}
SPRAT_INLINE uint32_t OddBytes(uint32_t quad) {
  __asm__("sxtb16 %0, %1, ror #8" : "=r"(quad) : "r"(quad));
  return quad;
}
SPRAT_INLINE uint32_t AddEvenBytes(uint32_t pair, uint32_t quad) {
  __asm__("sxtab16 %0, %1, %2" : "=r"(pair) : "r"(pair), "r"(quad));
  return pair;
}
SPRAT_INLINE uint32_t AddOddBytes(uint32_t pair, uint32_t quad) {
  __asm__("sxtab16 %0, %1, %2, ror #8" : "=r"(pair) : "r"(pair), "r"(quad));
  return pair;
}
SPRAT_INLINE int32_t AddLowProduct(int32_t sum, uint32_t a, uint32_t b) {
  __asm__("smlabb %0, %1, %2, %3" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
  return sum;
}
SPRAT_INLINE int32_t AddHighProduct(int32_t sum, uint32_t a, uint32_t b) {
  __asm__("smlatt %0, %1, %2, %3" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
  return sum;
}
SPRAT_INLINE int32_t AddProducts(int32_t sum, uint32_t a, uint32_t b) {
  __asm__("smlad %0, %1, %2, %3" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
  return sum;
}
SPRAT_INLINE int32_t SaturateToByte(int32_t value) {
  __asm__("ssat %0, #8, %1" : "=r"(value) : "r"(value));
  return value;
}
// Adds the four bytes, which have no sign here.
SPRAT_INLINE uint32_t AddUnsignedBytes(uint32_t sum, uint32_t quad) {
  __asm__("usada8 %0, %1, %2, %3" : "=r"(sum) : "r"(quad), "r"(0), "r"(sum));
  return sum;
}
// Takes each byte from `yes` where that of `a` is at least that of `b`, and else from `no`.
SPRAT_INLINE uint32_t SelectBytes(uint32_t a, uint32_t b, uint32_t yes, uint32_t no) {
  uint32_t quad = 0;
  __asm__("ssub8 %0, %1, %2\n\tsel %0, %3, %4"
          : "=&r"(quad)
          : "r"(a), "r"(b), "r"(yes), "r"(no)
          : "cc");
  return quad;
}

#else

inline uint32_t EvenBytes(uint32_t quad) { return Pair(ByteOf(quad, 0), ByteOf(quad, 2)); }
inline uint32_t OddBytes(uint32_t quad) { return EvenBytes(quad >> 8); }
inline uint32_t AddEvenBytes(uint32_t pair, uint32_t quad) {
  return Pair(Low(pair) + ByteOf(quad, 0), High(pair) + ByteOf(quad, 2));
}
inline uint32_t AddOddBytes(uint32_t pair, uint32_t quad) { return AddEvenBytes(pair, quad >> 8); }
inline int32_t AddLowProduct(int32_t sum, uint32_t a, uint32_t b) {
  return WrappingAdd(sum, Low(a) * Low(b));
}
inline int32_t AddHighProduct(int32_t sum, uint32_t a, uint32_t b) {
  return WrappingAdd(sum, High(a) * High(b));
}
inline int32_t AddProducts(int32_t sum, uint32_t a, uint32_t b) {
  return AddHighProduct(AddLowProduct(sum, a, b), a, b);
}
inline int32_t SaturateToByte(int32_t value) { return Clamp<int32_t>(value, INT8_MIN, INT8_MAX); }
inline uint32_t AddUnsignedBytes(uint32_t sum, uint32_t quad) {
  return sum + (quad & 0xFF) + (quad >> 8 & 0xFF) + (quad >> 16 & 0xFF) + (quad >> 24);
}
inline uint32_t SelectBytes(uint32_t a, uint32_t b, uint32_t yes, uint32_t no) {
  uint32_t quad = 0;
  for (int i = 0; i < 4; ++i) quad |= (ByteOf(a, i) >= ByteOf(b, i) ? yes : no) & 0xFFU << (8 * i);
  return quad;
}

#endif  // SPRAT_HAS_DSP

SPRAT_INLINE uint32_t MaxBytes(uint32_t a, uint32_t b) { return SelectBytes(a, b, a, b); }
SPRAT_INLINE uint32_t MinBytes(uint32_t a, uint32_t b) { return SelectBytes(a, b, b, a); }

}  // namespace sprat::dsp

#endif  // SPRAT_BACKENDS_DSP_KERNELS_SIMD_H_
