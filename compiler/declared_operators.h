// Stand-ins for custom operators, whose code the host does not have. They take the shapes stored
// in the model, and the memory that the user declared.
#ifndef COMPILER_DECLARED_OPERATORS_H_
#define COMPILER_DECLARED_OPERATORS_H_

#include <string>
#include <vector>

#include "compiler/compile.h"
#include "sprat/custom_op.h"
#include "sprat/resolver.h"

namespace sprat {

class DeclaredOperators {
 public:
  enum class Use : uint8_t { kInterpreted, kCompiled };

  // `builtins` is asked for all other operators.
  DeclaredOperators(std::vector<CustomOpSpec> specs, Use use, const Resolver& builtins);
  DeclaredOperators(const DeclaredOperators&) = delete;
  DeclaredOperators& operator=(const DeclaredOperators&) = delete;

  const Resolver& resolver() const { return resolver_; }

 private:
  std::vector<CustomOpSpec> specs_;
  std::vector<CustomOp> stand_ins_;
  std::vector<Registration> registrations_;
  Resolver builtins_;
  Resolver resolver_;
};

// The CustomOp that the firmware defines for the operator of that name.
std::string CustomOpSymbol(const std::string& name);

}  // namespace sprat

#endif  // COMPILER_DECLARED_OPERATORS_H_
