#ifndef COMPILER_EMIT_EMIT_INTERPRETER_H_
#define COMPILER_EMIT_EMIT_INTERPRETER_H_

#include "compiler/compile.h"

namespace sprat {

// Wraps the interpreter, the unmodified model, and a resolver of just the registrations that the
// model uses. The arena starts with the Interpreter object.
// `make_observer` names a function of the firmware's, which returns the load's Observer*.
GeneratedCode EmitInterpreter(Bytes model, const CompileOptions& options,
                              const char* make_observer = nullptr);

// The room at the start of that folder's arena, before the part that Interpreter::Load gets.
uint32_t InterpreterHeaderBytes(const CompileOptions& options);

}  // namespace sprat

#endif  // COMPILER_EMIT_EMIT_INTERPRETER_H_
