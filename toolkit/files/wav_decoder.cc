#include "toolkit/files/wav_decoder.h"

#include <fmt/core.h>

#include <bit>

#include "compiler/error.h"
#include "toolkit/files/fields.h"

namespace sprat {
namespace {

constexpr uint64_t kIntegers = 1;
constexpr uint64_t kFloats = 3;
constexpr uint64_t kALaw = 6;
constexpr uint64_t kMuLaw = 7;
constexpr uint64_t kExtensible = 0xFFFE;  // The encoding comes further on.

// Takes a sample's bits, and their number.
using SampleDecoder = double (*)(uint64_t code, size_t bits);

[[noreturn]] void FailAsWav(std::string_view cause) {
  throw Error(fmt::format("the WAV file cannot be read: {}", cause));
}

// Only samples of one byte have no sign.
double FromInteger(uint64_t code, size_t bits) {
  return static_cast<double>(
             static_cast<int64_t>((bits == 8 ? code ^ 0x80 : code) << (64 - bits))) *
         0x1p-63;
}

double FromFloat(uint64_t code, size_t bits) {
  return bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(code))
                    : std::bit_cast<double>(code);
}

// Both laws of G.711 are a sign, three bits of exponent and four of mantissa, with some inverted.
double FromALaw(uint64_t code, size_t /*bits*/) {
  const uint64_t exponent = (code ^ 0x55) >> 4 & 7;
  const uint64_t mantissa = ((code ^ 0x55) & 15) * 16 + 8;
  const uint64_t size = exponent == 0 ? mantissa : (mantissa + 256) << (exponent - 1);
  return static_cast<double>(size) / (code >= 0x80 ? 32768 : -32768);
}

double FromMuLaw(uint64_t code, size_t /*bits*/) {
  const uint64_t size = (((~code & 15) * 8 + 132) << (~code >> 4 & 7)) - 132;
  return static_cast<double>(size) / (code >= 0x80 ? 32768 : -32768);
}

SampleDecoder DecoderFor(uint64_t encoding, size_t bytes) {
  if (encoding == kIntegers && bytes >= 1 && bytes <= 4) return FromInteger;
  if (encoding == kFloats && (bytes == 4 || bytes == 8)) return FromFloat;
  if (encoding == kALaw && bytes == 1) return FromALaw;
  if (encoding == kMuLaw && bytes == 1) return FromMuLaw;
  FailAsWav(
      fmt::format("its encoding ({:#x}, in {} bytes) is compressed or unknown; save it as PCM",
                  encoding, bytes));
}

// A recorder that streams, or is switched off, leaves the size of its samples 0 or too large.
Fields ChunkOf(Fields file, std::string_view name) {
  constexpr uint64_t kFirstChunk = 12;
  constexpr uint64_t kLargeDataBytes = 28;  // In the first chunk of RF64.
  for (uint64_t at = kFirstChunk; at + 8 <= file.data.size();) {
    uint64_t bytes = file.Number(at + 4, 4);
    if (file.Text(at, 4) == "data") {
      if (file.data.starts_with("RF64")) bytes = file.Number(kLargeDataBytes, 8);
      const bool is_finished = file.Number(4, 4) == file.data.size() - 8;
      if (bytes == 0 && !is_finished) bytes = file.data.size();
      bytes = std::min<uint64_t>(bytes, file.data.size());
    }
    if (file.Text(at, 4) == name) return {file.Text(at + 8, bytes), file.order};
    at += 8 + bytes + bytes % 2;
  }
  FailAsWav(fmt::format("it has no '{}' chunk", name));
}

}  // namespace

Sound DecodeWav(std::string_view contents) {
  const Fields file{contents,
                    contents.starts_with("RIFX") ? std::endian::big : std::endian::little};
  const Fields format = ChunkOf(file, "fmt ");
  const Fields data = ChunkOf(file, "data");
  Sound sound{static_cast<uint32_t>(format.Number(4, 4)),
              static_cast<int64_t>(format.Number(2, 2))};
  if (sound.rate == 0 || sound.channels == 0) FailAsWav("it states no rate or no channels");
  const size_t bytes = (format.Number(14, 2) + 7) / 8;
  const bool is_extensible = format.Number(0, 2) == kExtensible;
  const SampleDecoder decode =
      DecoderFor(is_extensible ? format.Number(24, 4) : format.Number(0, 2), bytes);
  if (const uint64_t frame = format.Number(12, 2); frame > bytes * sound.channels) {
    FailAsWav(fmt::format("it states frames of {} bytes, but {} samples of {}", frame,
                          sound.channels, bytes));
  }
  const size_t count = data.data.size() / bytes / sound.channels * sound.channels;
  if (count > kMaxSamples) {
    throw Error(fmt::format("the recording has more than {} samples", kMaxSamples));
  }
  if (count == 0) throw Error("the recording has no samples");
  sound.samples.resize(count);
  for (size_t i = 0; i < count; ++i) {
    sound.samples[i] = decode(data.Number(i * bytes, bytes), 8 * bytes);
  }
  return sound;
}

}  // namespace sprat
