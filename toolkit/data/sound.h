#ifndef TOOLKIT_DATA_SOUND_H_
#define TOOLKIT_DATA_SOUND_H_

#include <cstdint>
#include <vector>

namespace sprat {

inline constexpr int64_t kMaxSamples = int64_t{1} << 27;

struct Sound {
  int64_t length() const { return std::ssize(samples) / channels; }

  uint32_t rate;
  int64_t channels;
  std::vector<double> samples;  // Interleaved, from -1 to 1.
};

// Keeps what lies below 90% of half the lower rate, and nothing that is above that half. Throws
// Error.
Sound Resampled(Sound sound, uint32_t rate);

}  // namespace sprat

#endif  // TOOLKIT_DATA_SOUND_H_
