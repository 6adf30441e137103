// Checks on the text of errors.
#ifndef TESTS_TOOLKIT_ERROR_OF_H_
#define TESTS_TOOLKIT_ERROR_OF_H_

#include <gtest/gtest.h>

#include <string>

#include "compiler/error.h"

// The message of the Error that a statement throws.
#define ERROR_OF(...)                        \
  [&]() -> std::string {                     \
    try {                                    \
      __VA_ARGS__;                           \
    } catch (const ::sprat::Error& thrown) { \
      return thrown.what();                  \
    }                                        \
    return "no error";                       \
  }()

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

#endif  // TESTS_TOOLKIT_ERROR_OF_H_
