// Arguments that several commands take, so that they are spelt and explained alike.
#ifndef CLI_SHARED_ARGUMENTS_H_
#define CLI_SHARED_ARGUMENTS_H_

#include <string>

#include "cli/command.h"
#include "compiler/compile.h"

namespace sprat {

void AddModel(Arguments& arguments, std::string* path);
void AddJson(Arguments& arguments, bool* json);
void AddTarget(Arguments& arguments, Target* target, bool required = false);
void AddTimeout(Arguments& arguments, double* seconds);
// All that decides the kernels and the memory plan, apart from the target.
void AddPlanOptions(Arguments& arguments, CompileOptions* options);

}  // namespace sprat

#endif  // CLI_SHARED_ARGUMENTS_H_
