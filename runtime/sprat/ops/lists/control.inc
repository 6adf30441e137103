// Control flow, variables and decompression.
SPRAT_BUILTIN(If, kIf, "any")
SPRAT_BUILTIN(While, kWhile, "any")
SPRAT_BUILTIN(CallOnce, kCallOnce, "any")
SPRAT_BUILTIN(VarHandle, kVarHandle, "resource")
SPRAT_BUILTIN(ReadVariable, kReadVariable, "any")
SPRAT_BUILTIN(AssignVariable, kAssignVariable, "any")
