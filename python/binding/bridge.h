// Lets the runtime call Python: custom operators, and a callback around each layer.
#ifndef PYTHON_BINDING_BRIDGE_H_
#define PYTHON_BINDING_BRIDGE_H_

#include <deque>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "python/binding/convert.h"
#include "sprat/custom_op.h"
#include "sprat/resolver.h"

namespace sprat::python {

// Holds a sprat._hooks.Hooks only during Run. Python owns every kernel and callback, so its
// collector sees all cycles, and they pickle without help.
class Bridge {
 public:
  // The operators that `hooks` names go ahead of `fallback`'s.
  Bridge(nb::handle hooks, const Resolver& fallback);
  Bridge(const Bridge&) = delete;
  Bridge& operator=(const Bridge&) = delete;

  const Resolver& resolver() const { return resolver_; }
  bool failed() const { return failure_ != nullptr; }

  // Does `work` without the GIL. Raises the first exception of a hook, ahead of any of `work`'s.
  void Run(nb::handle hooks, const std::function<void()>& work);

  // Does `call` with the GIL. No exception may unwind through the runtime, so it is kept for Run.
  // Fails without a call after a failure, and outside Run.
  Code Call(const std::function<void(nb::handle hooks)>& call) noexcept;

 private:
  struct Operator {
    Bridge* bridge;
    std::string name;
    CustomOp functions;
  };
  struct Instance;

  static void* Init(PrepareNode& node);
  static Code Prepare(PrepareNode& node);
  static Code Invoke(InvokeNode& node);
  static void Free(void* state);

  std::deque<Operator> operators_;
  std::vector<Registration> registrations_;
  Resolver fallback_;
  Resolver resolver_;
  nb::handle hooks_;
  std::exception_ptr failure_;
};

}  // namespace sprat::python

#endif  // PYTHON_BINDING_BRIDGE_H_
