#include "sprat/base/shape.h"

#include "sprat/base/config.h"
#include "sprat/base/utility.h"

namespace sprat {

int32_t Shape::Product(int begin, int end) const {
  int32_t product = 1;
  for (int axis = begin; axis < end; ++axis) product *= dims[axis];
  return product;
}

uint32_t Shape::Bytes(DataType type) const {
  return DivideRoundingUp<uint32_t>(static_cast<uint32_t>(elements()) * ElementBits(type), 8);
}

SPRAT_COLD bool Shape::Fits(DataType type) const {
  if (rank < 0 || rank > kMaxRank) return false;
  uint32_t room = kMaxTensorBytes / Max<uint32_t>(ElementBytes(type), 1);
  for (int axis = 0; axis < rank; ++axis) {
    if (dims[axis] < 0) return false;
    if (dims[axis] > 0) room /= static_cast<uint32_t>(dims[axis]);
  }
  return room > 0;
}

bool Shape::operator==(const Shape& other) const {
  if (rank != other.rank) return false;
  for (int axis = 0; axis < rank; ++axis) {
    if (dims[axis] != other.dims[axis]) return false;
  }
  return true;
}

}  // namespace sprat
