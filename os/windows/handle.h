#ifndef OS_WINDOWS_HANDLE_H_
#define OS_WINDOWS_HANDLE_H_

#include <windows.h>

#include <memory>
#include <system_error>

namespace sprat::os {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline void Expect(bool succeeded) {
  if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

// Windows has two values for a handle that could not be made.
inline Handle Own(HANDLE handle) {
  Expect(handle != nullptr && handle != INVALID_HANDLE_VALUE);
  return Handle(handle);
}

}  // namespace sprat::os

#endif  // OS_WINDOWS_HANDLE_H_
