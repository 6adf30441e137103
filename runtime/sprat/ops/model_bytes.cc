#include "sprat/ops/model_bytes.h"

#include "sprat/load/loader.h"

namespace sprat {

SPRAT_COLD void BindModelBytes(OpContext& op, Bytes bytes, Ref* slot) {
  const auto size = static_cast<uint32_t>(bytes.size());
  const auto offset =
      size == 0 ? 4 : static_cast<uint32_t>(bytes.data() - op.model().file().data());
  *slot = Ref::At(kConstantRegion, offset);
  if (Observer* observer = op.loader().observer()) {
    observer->OnUse({slot, size, Access::kRead, kNoOverlap, -1});
  }
}

}  // namespace sprat
