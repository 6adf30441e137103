// Shows on standard error how far a long job has come, if that is a terminal.
#ifndef TOOLKIT_TEXT_PROGRESS_BAR_H_
#define TOOLKIT_TEXT_PROGRESS_BAR_H_

#include <cstddef>

namespace sprat {

class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();  // Erases the bar.
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void Show(size_t done, size_t total);

 private:
  bool on_terminal_;
  int shown_percent_ = -1;
};

}  // namespace sprat

#endif  // TOOLKIT_TEXT_PROGRESS_BAR_H_
