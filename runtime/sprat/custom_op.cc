#include "sprat/custom_op.h"

#include "sprat/base/config.h"
#include "sprat/base/limits.h"

namespace sprat {

uint32_t PrepareNode::RequestScratch(size_t bytes) {
  const uint32_t handle = scratch_bytes_;
  const auto bounded = static_cast<uint32_t>(Min<size_t>(bytes, kMaxArenaBytes));
  scratch_bytes_ = Min<uint32_t>(handle + RoundUp(bounded, kArenaAlignment), kMaxArenaBytes);
  return handle;
}

Code PrepareNode::Start(const CustomOp& op) {
  user_data_ = op.user_data;
  if (op.invoke == nullptr) return Fail(SPRAT_TEXT("its CustomOp has no invoke function"));
  if (op.init != nullptr) state_ = op.init(*this);
  Code code = failure_ != nullptr ? Code::kKernelFailed : Code::kOk;
  if (code == Code::kOk && !out_of_memory() && op.prepare != nullptr) code = op.prepare(*this);
  if (out_of_memory()) code = Code::kArenaTooSmall;
  if (code != Code::kOk && op.free != nullptr) op.free(state_);
  return code;
}

}  // namespace sprat
