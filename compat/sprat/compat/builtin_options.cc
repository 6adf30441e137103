#include "sprat/compat/builtin_options.h"

#include "sprat/compat/convert.h"
#include "sprat/compat/foreign_layer.h"
#include "sprat/compat/resolver.h"
#include "sprat/load/loader.h"

namespace sprat::compat {
namespace {

// Numbers are positions in the operator's options table.
class OptionsReader {
 public:
  explicit OptionsReader(OpContext& op) : op_(op), table_(op.options()) {}

  // Null for an operator without options, and once the load has failed.
  void* Read();

 private:
  int Int(int field, int32_t fallback = 0) const { return table_.Get<int32_t>(field, fallback); }
  float Real(int field) const { return table_.Get<float>(field); }
  bool Flag(int field, bool fallback = false) const { return table_.GetBool(field, fallback); }
  TfLiteType Type(int field) const { return ToTfLite(table_.Get<DataType>(field)); }
  // `first` is the enumerator that the file's 0 stands for.
  template <typename Enum>
  Enum Choice(int field, int first = 0) const {
    return static_cast<Enum>(table_.Get<int8_t>(field) + first);
  }
  TfLitePadding Padding(int field) const {
    return Choice<TfLitePadding>(field, kTfLitePaddingSame);
  }
  TfLiteFusedActivation Activation(int field) const { return Choice<TfLiteFusedActivation>(field); }

  template <typename Params>
  void* Store(const Params& params) {
    void* memory = op_.loader().program().workspace().AddLasting(sizeof(params), alignof(Params));
    return memory != nullptr ? memcpy(memory, &params, sizeof(params)) : nullptr;
  }

  // For a struct of eight dimensions and their count.
  template <typename Params>
  void* StoreDimensions() {
    Params params = {};
    auto& [values, count] = params;
    const Vector<int32_t> stored = table_.GetVector<int32_t>(0);
    if (stored.size() > sizeof(values) / sizeof(values[0])) {
      op_.Invalid(SPRAT_TEXT("its options list more than 8 dimensions"));
      return nullptr;
    }
    for (uint32_t i = 0; i < stored.size(); ++i) values[count++] = stored[i];
    return Store(params);
  }

  OpContext& op_;
  Table table_;
};

SPRAT_COLD void* OptionsReader::Read() {
  switch (op_.code()) {
    case Op::kConv2d:
      return Store(TfLiteConvParams{Padding(0), Int(1), Int(2), Activation(3), Int(4, 1), Int(5, 1),
                                    Type(6)});
    case Op::kDepthwiseConv2d:
      return Store(TfLiteDepthwiseConvParams{Padding(0), Int(1), Int(2), Int(3), Activation(4),
                                             Int(5, 1), Int(6, 1)});
    case Op::kTransposeConv:
      return Store(TfLiteTransposeConvParams{Padding(0), Int(1), Int(2), Activation(3), Type(4)});
    case Op::kAveragePool2d:
    case Op::kMaxPool2d:
    case Op::kL2Pool2d:
      return Store(TfLitePoolParams{Padding(0), Int(1), Int(2), Int(3), Int(4), Activation(5), {}});
    case Op::kFullyConnected:
      return Store(TfLiteFullyConnectedParams{
          Activation(0), Choice<TfLiteFullyConnectedWeightsFormat>(1), Flag(2), Flag(3), Type(4)});
    case Op::kBatchMatmul:
      return Store(TfLiteBatchMatMulParams{Flag(0), Flag(1), Flag(2)});
    case Op::kSvdf:
      return Store(TfLiteSVDFParams{Int(0), Activation(1), Flag(2)});
    case Op::kUnidirectionalSequenceLstm:
      return Store(TfLiteUnidirectionalSequenceLSTMParams{Activation(0), Real(1), Real(2), Flag(3),
                                                          Flag(4), Flag(5)});
    case Op::kSoftmax:
      return Store(TfLiteSoftmaxParams{Real(0)});
    case Op::kLeakyRelu:
      return Store(TfLiteLeakyReluParams{Real(0)});
    case Op::kGelu:
      return Store(TfLiteGeluParams{Flag(0)});
    case Op::kAdd:
    case Op::kSub:
      return Store(TfLiteAddParams{Activation(0), Flag(1, true)});
    case Op::kMul:
    case Op::kDiv:
    case Op::kL2Normalization:
      return Store(TfLiteMulParams{Activation(0)});
    case Op::kMean:
    case Op::kSum:
    case Op::kReduceMax:
    case Op::kReduceMin:
    case Op::kReduceProd:
    case Op::kReduceAll:
    case Op::kReduceAny:
      return Store(TfLiteReducerParams{Flag(0)});
    case Op::kArgMax:
    case Op::kArgMin:
      return Store(TfLiteArgMaxParams{Type(0)});
    case Op::kCumsum:
      return Store(TfLiteCumsumParams{Flag(0), Flag(1)});
    case Op::kCast:
      return Store(TfLiteCastParams{Type(0), Type(1)});
    case Op::kShape:
      return Store(TfLiteShapeParams{Type(0)});
    case Op::kConcatenation:
      return Store(TfLiteConcatenationParams{Int(0), Activation(1)});
    case Op::kGather:
      return Store(TfLiteGatherParams{Int(0), Int(1)});
    case Op::kSpaceToDepth:
    case Op::kDepthToSpace:
      return Store(TfLiteSpaceToDepthParams{Int(0)});
    case Op::kSplit:
    case Op::kSplitV:
      return Store(TfLiteSplitParams{Int(0)});
    case Op::kStridedSlice:
      return Store(TfLiteStridedSliceParams{Int(0), Int(1), Int(2), Int(3), Int(4), Flag(5)});
    case Op::kPack:
      return Store(TfLitePackParams{Int(0), Int(1)});
    case Op::kUnpack:
      return Store(TfLiteUnpackParams{Int(0), Int(1)});
    case Op::kOneHot:
      return Store(TfLiteOneHotParams{Int(0)});
    case Op::kMirrorPad:
      return Store(TfLiteMirrorPaddingParams{Choice<TfLiteMirrorPaddingMode>(0, 1)});
    case Op::kResizeBilinear:
      return Store(TfLiteResizeBilinearParams{Flag(2), Flag(3)});
    case Op::kResizeNearestNeighbor:
      return Store(TfLiteResizeNearestNeighborParams{Flag(0), Flag(1)});
    case Op::kIf:
      return Store(TfLiteIfParams{Int(0), Int(1)});
    case Op::kWhile:
      return Store(TfLiteWhileParams{Int(0), Int(1)});
    case Op::kCallOnce:
      return Store(TfLiteCallOnceParams{Int(0)});
    case Op::kReshape:
      return StoreDimensions<TfLiteReshapeParams>();
    case Op::kSqueeze:
      return StoreDimensions<TfLiteSqueezeParams>();
    default:
      return nullptr;
  }
}

}  // namespace

SPRAT_COLD bool PrepareForeignBuiltin(OpContext& op) {
  void* options = OptionsReader(op).Read();
  return !op.loader().failed() && ForeignLayer::Add(op, options);
}

}  // namespace sprat::compat
