#ifndef TOOLKIT_FILES_WAV_DECODER_H_
#define TOOLKIT_FILES_WAV_DECODER_H_

#include <string_view>

#include "toolkit/data/sound.h"

namespace sprat {

// Reads integers, floats, A-law and mu-law, from RIFF, RIFX or RF64. Throws an Error that does not
// name the file.
Sound DecodeWav(std::string_view contents);

}  // namespace sprat

#endif  // TOOLKIT_FILES_WAV_DECODER_H_
