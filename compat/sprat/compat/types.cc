#include "sprat/compat/types.h"

#include "sprat/base/data_type.h"

const char* TfLiteTypeGetName(TfLiteType type) {
  switch (type) {
#define SPRAT_COMPAT_TYPE(name, value, data_type, text) \
  case kTfLite##name:                                   \
    return text;
#include "sprat/compat/types.inc"
#undef SPRAT_COMPAT_TYPE
    default:
      return "NOTYPE";
  }
}

int TfLiteIntArrayEqualsArray(const TfLiteIntArray* a, int size, const int* values) {
  if (size != (a != nullptr ? a->size : 0)) return 0;
  return size <= 0 || memcmp(a->data, values, sizeof(int) * static_cast<size_t>(size)) == 0;
}

int TfLiteIntArrayEqual(const TfLiteIntArray* a, const TfLiteIntArray* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return TfLiteIntArrayEqualsArray(a, b->size, b->data);
}

int tflite::TfLiteTypeGetSizeBits(TfLiteType type) {
  switch (type) {
#define SPRAT_COMPAT_TYPE(name, value, data_type, text) \
  case kTfLite##name:                                   \
    return static_cast<int>(sprat::ElementBits(sprat::DataType::data_type));
#include "sprat/compat/types.inc"
#undef SPRAT_COMPAT_TYPE
    default:
      return 0;
  }
}
