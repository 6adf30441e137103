// The macros that check a condition: TFLITE_CHECK logs and traps, TF_LITE_ENSURE logs and returns.
#ifndef SPRAT_COMPAT_CHECKS_H_
#define SPRAT_COMPAT_CHECKS_H_

#include "sprat/compat/platform.h"

#define TFLITE_ABORT __builtin_trap()
#define SPRAT_COMPAT_LOG_FAILURE(text) MicroPrintf("%s:%d: %s is false", __FILE__, __LINE__, text)

#define TFLITE_CHECK(condition) \
  ((condition) ? static_cast<void>(0) : (SPRAT_COMPAT_LOG_FAILURE(#condition), TFLITE_ABORT))
#define TFLITE_CHECK_EQ(a, b) TFLITE_CHECK((a) == (b))
#define TFLITE_CHECK_NE(a, b) TFLITE_CHECK((a) != (b))
#define TFLITE_CHECK_LT(a, b) TFLITE_CHECK((a) < (b))
#define TFLITE_CHECK_LE(a, b) TFLITE_CHECK((a) <= (b))
#define TFLITE_CHECK_GT(a, b) TFLITE_CHECK((a) > (b))
#define TFLITE_CHECK_GE(a, b) TFLITE_CHECK((a) >= (b))

#ifdef NDEBUG
#define TFLITE_DCHECK(condition) static_cast<void>(condition)
#else
#define TFLITE_DCHECK(condition) TFLITE_CHECK(condition)
#endif
#define TFLITE_DCHECK_EQ(a, b) TFLITE_DCHECK((a) == (b))
#define TFLITE_DCHECK_NE(a, b) TFLITE_DCHECK((a) != (b))
#define TFLITE_DCHECK_LT(a, b) TFLITE_DCHECK((a) < (b))
#define TFLITE_DCHECK_LE(a, b) TFLITE_DCHECK((a) <= (b))
#define TFLITE_DCHECK_GT(a, b) TFLITE_DCHECK((a) > (b))
#define TFLITE_DCHECK_GE(a, b) TFLITE_DCHECK((a) >= (b))
#define TFLITE_ASSERT_FALSE TFLITE_DCHECK(false)

#define TF_LITE_KERNEL_LOG(context, ...) (static_cast<void>(context), MicroPrintf(__VA_ARGS__))
#define TF_LITE_MAYBE_KERNEL_LOG TF_LITE_KERNEL_LOG

#define TF_LITE_ENSURE_MSG(context, condition, ...) \
  do {                                              \
    if (condition) break;                           \
    TF_LITE_KERNEL_LOG(context, __VA_ARGS__);       \
    return kTfLiteError;                            \
  } while (false)

#define TF_LITE_ENSURE(context, condition) \
  TF_LITE_ENSURE_MSG(context, condition, "%s:%d: %s is false", __FILE__, __LINE__, #condition)

#define TF_LITE_ENSURE_EQ(context, a, b)                                                           \
  TF_LITE_ENSURE_MSG(context, (a) == (b), "%s:%d: %s is %d, but %s is %d", __FILE__, __LINE__, #a, \
                     static_cast<int>(a), #b, static_cast<int>(b))

#define TF_LITE_ENSURE_TYPES_EQ(context, a, b)                                               \
  TF_LITE_ENSURE_MSG(context, (a) == (b), "%s:%d: %s is %s, not %s", __FILE__, __LINE__, #a, \
                     TfLiteTypeGetName(a), TfLiteTypeGetName(b))

#define TF_LITE_ENSURE_NEAR(context, a, b, tolerance)                             \
  TF_LITE_ENSURE_MSG(context, ((a) < (b) ? (b) - (a) : (a) - (b)) <= (tolerance), \
                     "%s:%d: %s is not near %s", __FILE__, __LINE__, #a, #b)

#define TF_LITE_ENSURE_STATUS(expression)               \
  do {                                                  \
    const TfLiteStatus sprat_status = (expression);     \
    if (sprat_status != kTfLiteOk) return sprat_status; \
  } while (false)

#define TF_LITE_ENSURE_OK(context, expression) TF_LITE_ENSURE_STATUS(expression)

#endif  // SPRAT_COMPAT_CHECKS_H_
