#include "compiler/compile.h"

#include "compiler/error.h"

namespace sprat {

GeneratedCode Compile(Bytes /*model*/, const CompileOptions& /*options*/) {
  throw Error("this build has no emitter");
}

}  // namespace sprat
