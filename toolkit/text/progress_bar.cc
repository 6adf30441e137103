#include "toolkit/text/progress_bar.h"

#include <cstdio>
#include <string>

#include "os/program.h"

namespace sprat {

ProgressBar::ProgressBar() : on_terminal_(os::StandardErrorIsTerminal()) {}

ProgressBar::~ProgressBar() {
  if (shown_percent_ >= 0) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::Show(size_t done, size_t total) {
  constexpr int kWidth = 40;
  if (!on_terminal_ || total == 0) return;
  const int percent = static_cast<int>(done * 100 / total);
  if (percent == shown_percent_) return;
  shown_percent_ = percent;
  const std::string filled(percent * kWidth / 100, '#');
  std::fprintf(stderr, "\r[%-*s] %3d%%  %zu/%zu", kWidth, filled.c_str(), percent, done, total);
}

}  // namespace sprat
