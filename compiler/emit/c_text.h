// Puts a model's names and numbers into C source. Names are untrusted, and must stay text.
#ifndef COMPILER_EMIT_C_TEXT_H_
#define COMPILER_EMIT_C_TEXT_H_

#include <string>
#include <string_view>

#include "sprat/base/utility.h"

namespace sprat {

bool IsCIdentifier(std::string_view text);
// Each run of other characters becomes one underscore.
std::string ToIdentifierPart(std::string_view text);
std::string ToUpper(std::string_view text);

// With its quotes.
std::string CStringLiteral(std::string_view text);
// Safe inside a comment of either kind.
std::string CommentText(std::string_view text);
// Reads back as the same value; 0 for one that is not finite.
std::string CFloatLiteral(float value);

// String literals, one to a line, which compile many times faster than a list of numbers. The
// array that they initialize needs one more byte.
std::string BytesInitializer(Bytes bytes);
// The little-endian words of `bytes`, in braces.
std::string WordsInitializer(Bytes bytes);

}  // namespace sprat

#endif  // COMPILER_EMIT_C_TEXT_H_
