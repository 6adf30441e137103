// How host code reports a problem that the user can fix. Device code returns a Status instead.
#ifndef COMPILER_ERROR_H_
#define COMPILER_ERROR_H_

#include <stdexcept>
#include <string>

#include "sprat/base/status.h"

namespace sprat {

// what() is a whole message for the user: the place, the cause, and the fix where there is one.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string ToString(const Status& status);

// Throws an Error unless the status is ok.
void Check(const Status& status);

}  // namespace sprat

#endif  // COMPILER_ERROR_H_
