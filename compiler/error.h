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

// Returns what `work` returns. An Error that it throws gains the prefix "place: ".
template <typename Work>
decltype(auto) WithPlace(const std::string& place, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(place + ": " + error.what());
  }
}

std::string ToString(const Status& status);

// Throws an Error unless the status is ok.
void Check(const Status& status);

}  // namespace sprat

#endif  // COMPILER_ERROR_H_
