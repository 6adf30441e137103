// The walk behind Model::Open. Reading is safe without it; its job is to tell a damaged file from
// one with absent fields, and to let all later code trust the file's indices.
#ifndef SPRAT_MODEL_MODEL_CHECKER_H_
#define SPRAT_MODEL_MODEL_CHECKER_H_

#include "sprat/base/status.h"
#include "sprat/model/model.h"

namespace sprat {

class ModelChecker {
 public:
  ModelChecker(const Model& model, Status* status) : model_(model), status_(*status) {}

  // On failure, sets the status.
  bool Check();

 private:
  bool CheckSubgraph(const SubgraphView& subgraph);
  bool CheckTensor(const TensorView& tensor);
  bool CheckOperator(const OperatorView& op, uint32_t tensor_count);
  bool CheckSignature(const SignatureView& signature);
  bool CheckTensorList(const Table& table, int field, int32_t lowest, uint32_t tensor_count);
  bool CheckBufferIndex(uint32_t index);
  bool CheckAppended(const Table& table, int offset_field);
  // `layout` has a hexadecimal digit for each field, the first field lowest: the element size of a
  // vector, or 0 for any other field.
  bool CheckTable(const Table& table, uint32_t layout);
  bool Spend(uint32_t work);
  bool Fail(Code code, const char* text, uint32_t first = 0, uint32_t second = 0);

  const Model& model_;
  Status& status_;
  uint32_t work_ = 0;
  uint32_t tensors_ = 0;
  uint32_t operators_ = 0;
};

}  // namespace sprat

#endif  // SPRAT_MODEL_MODEL_CHECKER_H_
