// Before 12.3, GCC's std::filesystem writes paths as UTF-8 but reads them as Latin-1 (its bug
// 95048). The link sends that conversion here.
#include <codecvt>
#include <cwchar>

namespace sprat::os {

std::codecvt_base::result ReadUtf8(const void* facet, std::mbstate_t& state, const char* from,
                                   const char* from_end, const char*& from_next, wchar_t* to,
                                   wchar_t* to_end,
                                   wchar_t*& to_next) __asm__("__wrap_" SPRAT_DO_IN);

std::codecvt_base::result ReadUtf8(const void* /*facet*/, std::mbstate_t& state, const char* from,
                                   const char* from_end, const char*& from_next, wchar_t* to,
                                   wchar_t* to_end, wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end,
                                               to_next);
}

}  // namespace sprat::os
