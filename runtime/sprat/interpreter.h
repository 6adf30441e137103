// Runs an unmodified .tflite model in memory that the caller owns:
//
//   alignas(16) static uint8_t arena[kArenaBytes];  // `sprat inspect` gives the size.
//   sprat::Interpreter interpreter;
//   if (!interpreter.Load(model, sprat::kAllOperators, arena).ok()) return;
//   memcpy(interpreter.input(0).data, features, interpreter.input(0).bytes);
//   if (interpreter.Invoke().ok()) Use(interpreter.output(0).As<int8_t>());
//
// Interpreters share no state. One must not be used from two threads at once.
#ifndef SPRAT_INTERPRETER_H_
#define SPRAT_INTERPRETER_H_

#include <stddef.h>
#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/base/shape.h"
#include "sprat/base/status.h"
#include "sprat/base/utility.h"
#include "sprat/kernels/step.h"
#include "sprat/load_options.h"
#include "sprat/model/model.h"
#include "sprat/resolver.h"

namespace sprat {

enum class Phase : uint8_t;
struct EntryRecord;
struct ProgramHeader;

// An input or output. Valid while the model is loaded.
struct Port {
  bool present() const { return tensor >= 0; }
  template <typename T>
  T* As() const {
    return static_cast<T*>(data);
  }

  void* data = nullptr;  // An output's is read-only: it may lie in the model.
  uint32_t bytes = 0;
  int32_t tensor = -1;  // Its index in the subgraph.
  DataType type = DataType::kFloat32;
  Shape shape;
  Quantization quantization;
  Name name;  // The tensor's name.
};

// What a loaded model occupies, the same on every processor for one target and resolver.
struct MemoryUse {
  uint32_t arena_bytes;       // The smallest arena that loads: the larger of the next two sums.
  uint32_t load_bytes;        // The peak during the load.
  uint32_t program_bytes;     // While running: steps and tables,
  uint32_t state_bytes;       // what lasts between invocations,
  uint32_t activation_bytes;  // and the activations that are not in a scratch region.
  uint32_t region_bytes[kMaxScratchRegions - 1];  // Used of each of LoadOptions::scratch_regions.
};

class Interpreter {
 public:
  constexpr Interpreter() = default;
  ~Interpreter() { Unload(); }
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // The model, aligned to 4, and the arena, aligned to 16, must stay until Unload. After a failure
  // nothing is loaded.
  Status Load(Bytes model, const Resolver& resolver, MutableBytes arena,
              const LoadOptions& options = LoadOptions());
  void Unload();
  bool loaded() const { return memory_.base[kPersistentRegion] != nullptr; }

  // Inputs and outputs of the selected signature, in its subgraph's order. An index or name that
  // does not exist gives an absent port. A name is the signature's for it, or else the tensor's.
  int input_count() const;
  int output_count() const;
  Port input(int index) const { return PortAt(index, false); }
  Port output(int index) const { return PortAt(index, true); }
  Port FindInput(const char* name) const { return input(IndexOf(name, false)); }
  Port FindOutput(const char* name) const { return output(IndexOf(name, true)); }
  // The addresses alone, without a look at the model. Null if absent.
  void* input_data(int index) const;
  const void* output_data(int index) const;

  // May overwrite the inputs, unless LoadOptions::keep_inputs is set; writing an input may in turn
  // overwrite the outputs. Finishes an invocation that InvokeStep began.
  Status Invoke() { return Run(UINT32_MAX); }
  // Runs one step, to let a watchdog or another task have its turn:
  //   do { status = interpreter.InvokeStep(); } while (interpreter.mid_invocation());
  Status InvokeStep() { return Run(1); }
  // False again after the last step, or after a failure.
  bool mid_invocation() const { return next_step_ != 0; }

  // Puts all state back as it was after the load, and abandons an unfinished invocation.
  Status Reset();

  // The main subgraph is selected at first. Signatures share state, but their inputs and outputs
  // may share memory: select one, then write its inputs.
  Status SelectSignature(const char* key);
  Status SelectSubgraph(uint32_t subgraph);
  int32_t selected_subgraph() const;

  MemoryUse memory_use() const;
  // What lasts between invocations, to save and restore.
  MutableBytes state() const;
  const Model& model() const { return model_; }
  const Memory& memory() const { return memory_; }

 private:
  const ProgramHeader& header() const;
  const EntryRecord& entry() const;
  Port PortAt(int index, bool is_output) const;
  int IndexOf(const char* name, bool is_output) const;
  Status Run(uint32_t most_steps);
  Status RunPhase(Phase phase);
  Status StepFailure(uint32_t step, Code code) const;

  Memory memory_ = {};
  Model model_;
  Observer* observer_ = nullptr;
  uint32_t entry_ = 0;
  uint32_t next_step_ = 0;
};

}  // namespace sprat

#endif  // SPRAT_INTERPRETER_H_
