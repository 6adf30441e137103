// TFLite_Detection_PostProcess.
#include "sprat/kernels/reference/detection.h"
#include "sprat/math/rounding.h"
#include "sprat/ops/signal/options.h"

namespace sprat {
namespace {

constexpr int32_t kMaxDetections = 1 << 14;
constexpr int32_t kDefaultDetectionsPerClass = 100;
constexpr int32_t kBoxValues = 4;
constexpr int kInputs = 3;
constexpr int kOutputs = 4;

SPRAT_COLD bool ExpectOperands(OpContext& op) {
  if (!op.ExpectCounts(kInputs, kInputs, kOutputs)) return false;
  for (int i = 0; i < kOutputs; ++i) {
    if (op.Output(i).type != DataType::kFloat32) return op.Decline();
  }
  for (int i = 0; i < kInputs; ++i) {
    const Tensor input = op.Input(i);
    if (input.type == DataType::kFloat32) continue;
    if (input.type != DataType::kInt8 && input.type != DataType::kUint8) return op.Decline();
    if (!op.ExpectQuantized(input)) return false;
  }
  const Tensor encodings = op.Input(0);
  const Tensor scores = op.Input(1);
  const Tensor anchors = op.Input(2);
  const int32_t count = encodings.shape[1];
  if (encodings.shape != Shape{3, {1, count, Max(encodings.shape[2], kBoxValues)}}) {
    return op.Invalid(encodings, SPRAT_TEXT("its shape must be 1 by anchors by at least 4"));
  }
  if (scores.shape != Shape{3, {1, count, Max<int32_t>(scores.shape[2], 1)}}) {
    return op.Invalid(scores, SPRAT_TEXT("its shape must be 1 by {} by classes"), count);
  }
  return anchors.shape == Shape{2, {count, kBoxValues}} ||
         op.Invalid(anchors, SPRAT_TEXT("its shape must be {} by 4"), count);
}

SPRAT_COLD bool ReadRealOptions(OpContext& op, DetectionSettings* s) {
  const FlexValue options = CustomOptions(op);
  const char* const names[] = {"y_scale", "x_scale", "h_scale", "w_scale"};
  for (int i = 0; i < kBoxValues; ++i) {
    const float scale = options[names[i]].AsFloat();
    if (scale <= 0 || !IsFinite(scale)) {
      return op.Invalid(
          SPRAT_TEXT("options y_scale, x_scale, h_scale and w_scale must be positive and finite"));
    }
    float* pair = i < 2 ? s->offset_scales : s->size_scales;
    pair[i % 2] = scale;
  }
  s->min_score = options["nms_score_threshold"].AsFloat();
  s->max_overlap = options["nms_iou_threshold"].AsFloat();
  return (s->max_overlap > 0 && s->max_overlap <= 1) ||
         op.Invalid(SPRAT_TEXT("option nms_iou_threshold must be above 0 and at most 1"));
}

SPRAT_COLD bool ReadSettings(OpContext& op, bool per_class, DetectionSettings* s) {
  // The scores may have one more column, for the background.
  const int32_t columns = op.Input(1).shape[2];
  if (!ReadRealOptions(op, s) ||
      !ReadOption(op, SPRAT_OPTION("num_classes", Max<int32_t>(columns - 1, 1), columns),
                  &s->classes) ||
      !ReadOption(op, SPRAT_OPTION("max_detections", 1, kMaxDetections), &s->max_detections) ||
      !ReadOption(op, SPRAT_OPTION("max_classes_per_detection", 1, kMaxDetections),
                  &s->labels_per_box)) {
    return false;
  }
  s->boxes_per_pass = s->max_detections;
  if (!per_class) return true;
  const int32_t limit =
      CustomOptions(op)["detections_per_class"].AsInt32(kDefaultDetectionsPerClass);
  s->boxes_per_pass = Min(s->boxes_per_pass, limit);
  return limit > 0 || op.Invalid(SPRAT_TEXT("option detections_per_class must be positive"));
}

SPRAT_COLD void BindRows(OpContext& op, const Tensor& tensor, AnchorRows* rows) {
  rows->type = static_cast<int32_t>(tensor.type);
  rows->columns = tensor.shape.last();
  rows->scale = tensor.scale();
  rows->zero_point = tensor.zero_point();
  op.Read(tensor, &rows->data);
}

}  // namespace

SPRAT_COLD bool PrepareDetectionPostProcess(OpContext& op) {
  const bool per_class = CustomOptions(op)["use_regular_nms"].AsBool();
  DetectionSettings settings{};
  if (!ExpectOperands(op) || !ReadSettings(op, per_class, &settings)) return false;
  auto* params = op.AddStep<DetectionParams>(per_class ? SPRAT_KERNEL(DetectPerClass)
                                                       : SPRAT_KERNEL(DetectAcrossClasses));
  if (params == nullptr) return false;
  params->settings = settings;
  params->anchor_count = op.Input(0).shape[1];
  BindRows(op, op.Input(0), &params->encodings);
  BindRows(op, op.Input(1), &params->scores);
  BindRows(op, op.Input(2), &params->anchors);
  op.AddScratch(uint64_t{sizeof(DetectionCandidate)} * params->anchor_count, &params->candidates);
  op.AddScratch(uint64_t{sizeof(DetectionBox)} * settings.boxes_per_pass, &params->kept);

  const int32_t entries = settings.max_detections * settings.labels_per_box;
  const Shape shapes[kOutputs] = {
      {3, {1, entries, kBoxValues}}, {2, {1, entries}}, {2, {1, entries}}, {1, {1}}};
  Ref* const slots[kOutputs] = {&params->boxes, &params->labels, &params->best_scores,
                                &params->count};
  for (int i = 0; i < kOutputs; ++i) {
    Tensor output = op.Output(i);
    if (!op.SetShape(&output, shapes[i])) return false;
    op.Write(output, slots[i]);
  }
  return true;
}

}  // namespace sprat
