// Turns a Status into a sentence, without stdio. A firmware that never calls this links none of it.
#ifndef SPRAT_STATUS_TEXT_H_
#define SPRAT_STATUS_TEXT_H_

#include "sprat/base/status.h"
#include "sprat/base/utility.h"

namespace sprat {

// What a code means, in a few words.
const char* CodeText(Code code);

// Writes, for instance, "operator 3 (CONV_2D), tensor 7: the filter must have rank 4, not 2".
// The text is cut to fit and always terminated. Returns `buffer.data()`.
const char* FormatStatus(const Status& status, Span<char> buffer);

}  // namespace sprat

#endif  // SPRAT_STATUS_TEXT_H_
