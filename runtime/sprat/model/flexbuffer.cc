#include "sprat/model/flexbuffer.h"

#include "sprat/base/config.h"

namespace sprat {
namespace {

// The format's type codes.
enum Type : uint8_t {
  kNull = 0,
  kSigned = 1,
  kUnsigned = 2,
  kReal = 3,
  kKey = 4,
  kText = 5,
  kFarSigned = 6,  // The three kinds of number again, behind an offset.
  kFarReal = 8,
  kTable = 9,
  kMixedList = 10,
  kSignedList = 11,  // Lists of one type each, in the order of the codes from kSigned to kText.
  kKeyList = 14,
  kTextList = 15,
  kSignedPair = 16,  // Pairs, triples and quadruples of each kind of number. They have no length.
  kRealQuadruple = 24,
  kBinary = 25,
  kTruth = 26,
  kTruthList = 36,
};

constexpr uint32_t kNumberKinds = 3;

bool IsTuple(uint32_t type) { return type >= kSignedPair && type <= kRealQuadruple; }

// A type byte has the code above the logarithm of a width.
uint32_t CodeOf(uint32_t type_byte) { return type_byte >> 2; }
uint32_t WidthOf(uint32_t type_byte) { return 1U << (type_byte & 3); }

}  // namespace

SPRAT_COLD FlexValue FlexValue::Root(Bytes buffer) {
  if (buffer.size() < 3 || buffer.size() > INT32_MAX) return {};
  FlexValue whole;
  whole.buffer_ = buffer;
  const auto type_at = static_cast<uint32_t>(buffer.size()) - 2;
  const uint32_t slot_bytes = buffer[type_at + 1];
  return whole.Decode(type_at - slot_bytes, slot_bytes, CodeOf(buffer[type_at]),
                      WidthOf(buffer[type_at]));
}

SPRAT_COLD bool FlexValue::Read(uint32_t at, uint32_t bytes, uint64_t* field) const {
  if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8) return false;
  if (at > buffer_.size() || bytes > buffer_.size() - at) return false;
  *field = 0;
  for (uint32_t i = bytes; i > 0; --i) *field = *field << 8 | buffer_[at + i - 1];
  return true;
}

SPRAT_COLD FlexValue FlexValue::Decode(uint32_t at, uint32_t slot_bytes, uint32_t type,
                                       uint32_t child_bytes) const {
  uint64_t field = 0;
  if (!Read(at, slot_bytes, &field)) return {};
  if (type > kReal && type != kTruth) {
    if (field > at) return {};
    at -= static_cast<uint32_t>(field);
    slot_bytes = child_bytes;
  }
  if (type >= kFarSigned && type <= kFarReal) type -= kFarSigned - kSigned;
  FlexValue value = *this;
  value.position_ = at;
  value.width_ = static_cast<uint8_t>(slot_bytes);
  value.type_ = static_cast<uint8_t>(type);
  return value;
}

SPRAT_COLD FlexValue::Kind FlexValue::kind() const {
  if (type_ == kTruth) return Kind::kBool;
  if (type_ == kSigned || type_ == kUnsigned) return Kind::kInteger;
  if (type_ == kReal) return Kind::kFloat;
  if (type_ == kKey || type_ == kText) return Kind::kString;
  if (type_ == kBinary) return Kind::kBlob;
  if (type_ == kTable) return Kind::kMap;
  const bool list = (type_ >= kMixedList && type_ <= kRealQuadruple) || type_ == kTruthList;
  return list ? Kind::kVector : Kind::kNull;
}

SPRAT_COLD int64_t FlexValue::AsInt64(int64_t fallback) const {
  uint64_t field = 0;
  if ((kind() != Kind::kInteger && kind() != Kind::kBool) || !Read(position_, width_, &field)) {
    return fallback;
  }
  if (type_ != kSigned) return static_cast<int64_t>(Min<uint64_t>(field, INT64_MAX));
  const uint64_t sign = uint64_t{1} << (8 * width_ - 1);
  return static_cast<int64_t>((field ^ sign) - sign);
}

SPRAT_COLD float FlexValue::AsFloat(float fallback) const {
  uint64_t field = 0;
  if (!Read(position_, width_, &field)) return fallback;
  if (kind() == Kind::kInteger || kind() == Kind::kBool) return static_cast<float>(AsInt64());
  if (type_ != kReal || width_ < sizeof(float)) return fallback;
  return width_ == sizeof(float) ? BitCast<float>(static_cast<uint32_t>(field))
                                 : static_cast<float>(BitCast<double>(field));
}

SPRAT_COLD uint32_t FlexValue::Length(uint32_t item_bytes) const {
  uint64_t length = 0;
  if (IsTuple(type_)) {
    length = 2 + (type_ - kSignedPair) / kNumberKinds;
  } else if (!Read(position_ - width_, width_, &length)) {
    return 0;
  }
  return length <= (buffer_.size() - position_) / item_bytes ? static_cast<uint32_t>(length) : 0;
}

SPRAT_COLD Bytes FlexValue::AsBytes() const {
  if (type_ == kText || type_ == kBinary) return {buffer_.data() + position_, Length(1)};
  if (type_ != kKey) return {};
  for (uint32_t end = position_; end < buffer_.size(); ++end) {
    if (buffer_[end] == 0) return {buffer_.data() + position_, end - position_};
  }
  return {};
}

SPRAT_COLD uint32_t FlexValue::size() const {
  // A type byte for each element follows the elements of these two.
  if (type_ == kTable || type_ == kMixedList) return Length(width_ + 1U);
  return kind() == Kind::kVector ? Length(width_) : 0;
}

SPRAT_COLD FlexValue FlexValue::At(uint32_t index) const {
  const uint32_t count = size();
  if (index >= count) return {};
  const uint32_t at = position_ + index * width_;
  if (type_ == kTable || type_ == kMixedList) {
    const uint32_t type_byte = buffer_[position_ + count * width_ + index];
    return Decode(at, width_, CodeOf(type_byte), WidthOf(type_byte));
  }
  uint32_t type = type_ - (kSignedList - kSigned);
  if (IsTuple(type_)) type = kSigned + (type_ - kSignedPair) % kNumberKinds;
  // Such a list does not say how wide its strings' lengths are, so their terminators must serve.
  if (type_ == kTextList) type = kKey;
  return Decode(at, width_, type, 1);
}

// Before a map's length come the offset of its list of keys, and that list's width.
SPRAT_COLD FlexValue FlexValue::Keys() const {
  uint64_t key_bytes = 0;
  if (type_ != kTable || !Read(position_ - 2U * width_, width_, &key_bytes) || key_bytes > 8) {
    return {};
  }
  return Decode(position_ - 3U * width_, width_, kKeyList, static_cast<uint32_t>(key_bytes));
}

SPRAT_COLD FlexValue FlexValue::operator[](const char* key) const {
  uint32_t length = 0;
  while (key[length] != '\0') ++length;
  const FlexValue keys = Keys();
  for (uint32_t i = 0; i < keys.size(); ++i) {
    // Cut short, so that hostile keys without terminators cannot make the search quadratic.
    FlexValue name = keys.At(i);
    name.buffer_ = {buffer_.data(),
                    Min<size_t>(buffer_.size(), size_t{name.position_} + length + 1)};
    if (name.AsString().data() != nullptr && name.AsString() == key) return At(i);
  }
  return {};
}

}  // namespace sprat
