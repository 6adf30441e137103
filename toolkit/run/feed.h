// Matches arrays to a model's inputs.
#ifndef TOOLKIT_RUN_FEED_H_
#define TOOLKIT_RUN_FEED_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "sprat/load_options.h"
#include "toolkit/data/array.h"
#include "toolkit/data/ports.h"

namespace sprat {

// An array with one more leading axis than its input is a sequence of invocations; one without
// feeds every invocation. Dynamic dimensions follow the array. Otherwise shapes may differ only in
// axes of size 1.
class Feed {
 public:
  // `arrays` must outlive this. Throws an Error if a type or a shape does not fit.
  Feed(const std::vector<Array>& arrays, const Ports& ports,
       const std::vector<InputShape>& chosen_shapes);

  bool is_sequence() const { return is_sequence_; }
  int64_t invocations() const { return invocations_; }
  // The chosen shapes, and those that the arrays give to dynamic dimensions.
  const std::vector<InputShape>& input_shapes() const { return input_shapes_; }
  std::string_view Data(size_t input, int64_t invocation) const;
  // Writes that invocation's inputs first.
  Status Invoke(Interpreter& interpreter, int64_t invocation) const;

 private:
  void Match(size_t index, PortInfo port, bool may_resize);

  const std::vector<Array>* arrays_;
  std::vector<InputShape> input_shapes_;
  std::vector<bool> has_sequence_axis_;
  bool is_sequence_ = false;
  int64_t invocations_ = 1;
};

}  // namespace sprat

#endif  // TOOLKIT_RUN_FEED_H_
