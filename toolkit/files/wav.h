// WAV recordings as inputs.
#ifndef TOOLKIT_FILES_WAV_H_
#define TOOLKIT_FILES_WAV_H_

#include <string_view>

#include "toolkit/data/array.h"
#include "toolkit/data/input_options.h"
#include "toolkit/data/ports.h"

namespace sprat {

bool IsWav(std::string_view contents);

// One frame in the port's type and shape, or a sequence of them. Throws an Error that does not
// name the file.
Array ParseWav(std::string_view contents, const PortInfo& port, const InputOptions& options,
               Warnings& warnings);

}  // namespace sprat

#endif  // TOOLKIT_FILES_WAV_H_
