// PNG, JPEG and BMP images as inputs.
#ifndef TOOLKIT_FILES_PICTURE_H_
#define TOOLKIT_FILES_PICTURE_H_

#include <string_view>

#include "toolkit/data/array.h"
#include "toolkit/data/input_options.h"
#include "toolkit/data/ports.h"

namespace sprat {

bool IsPicture(std::string_view contents);

// In the port's type and shape. Throws an Error that does not name the file.
Array ParsePicture(std::string_view contents, const PortInfo& port, const InputOptions& options,
                   Warnings& warnings);

}  // namespace sprat

#endif  // TOOLKIT_FILES_PICTURE_H_
