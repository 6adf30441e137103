#include "compiler/error.h"

#include "sprat/status_text.h"

namespace sprat {

std::string ToString(const Status& status) {
  char text[512];
  return FormatStatus(status, text);
}

void Check(const Status& status) {
  if (!status.ok()) throw Error(ToString(status));
}

}  // namespace sprat
