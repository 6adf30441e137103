// Resource variables. A model's own are part of its interpreter's state; this object resets
// those, and stores the ones that custom kernels create.
#ifndef SPRAT_COMPAT_VARIABLES_H_
#define SPRAT_COMPAT_VARIABLES_H_

#include "sprat/compat/allocator.h"

namespace tflite {

class MicroInterpreter;

class MicroResourceVariables {
 public:
  // Null if the allocator is null or full.
  static MicroResourceVariables* Create(MicroAllocator* allocator, int capacity);

  // Zeroes the variables here, and resets every interpreter that was given this object.
  TfLiteStatus ResetAll();

  // -1 if there is no room. The names are not copied.
  int CreateIdIfNoneFound(const char* container, const char* name);
  // Takes the size and the zero of `tensor`, unless the variable has memory already.
  TfLiteStatus Allocate(int id, TfLiteContext* context, const TfLiteTensor* tensor);
  TfLiteStatus Assign(int id, size_t bytes, const void* value);
  TfLiteStatus Read(int id, const TfLiteEvalTensor* tensor);

 private:
  friend class MicroInterpreter;

  struct Variable {
    const char* container;
    const char* name;
    void* value;
    size_t bytes;
    int8_t zero;
  };

  // Null, with a log, unless it exists and holds `bytes`.
  Variable* Find(int id, size_t bytes);

  Variable* variables_ = nullptr;
  int capacity_ = 0;
  int count_ = 0;
  MicroInterpreter* first_user_ = nullptr;
};

}  // namespace tflite

#endif  // SPRAT_COMPAT_VARIABLES_H_
