// The end of a single-shot detector: decodes boxes from their anchors, and keeps the best of those
// that overlap. Only the boxes that come up as candidates are decoded.
#ifndef SPRAT_KERNELS_REFERENCE_DETECTION_H_
#define SPRAT_KERNELS_REFERENCE_DETECTION_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/step.h"

namespace sprat {

// A matrix with a row for each anchor, read as real numbers.
struct AnchorRows {
  Ref data;
  int32_t type;  // A DataType: float32, int8 or uint8.
  int32_t columns;
  float scale;
  int32_t zero_point;
};

struct DetectionBox {
  float low[2];  // y, then x.
  float high[2];
};

struct DetectionCandidate {
  float score;
  int32_t anchor;
};

struct DetectionSettings {
  float offset_scales[2];
  float size_scales[2];
  float min_score;
  float max_overlap;  // Intersection over union.
  int32_t classes;    // The last columns of the scores.
  int32_t max_detections;
  int32_t labels_per_box;
  int32_t boxes_per_pass;  // The most that one round of suppression keeps.
};

struct DetectionParams {
  AnchorRows encodings;  // Offsets y and x, then the logarithms of height and width.
  AnchorRows scores;
  AnchorRows anchors;  // Centre y and x, then height and width.
  // Floats. The first three have max_detections * labels_per_box entries; unused ones are zeros.
  Ref boxes;
  Ref labels;
  Ref best_scores;
  Ref count;
  Ref candidates;  // Scratch: DetectionCandidate[anchor_count].
  Ref kept;        // Scratch: DetectionBox[boxes_per_pass].
  int32_t anchor_count;
  DetectionSettings settings;
};

// Boxes suppress each other whatever their class. Each reports its best labels.
Code DetectAcrossClasses(Step step);
// Boxes suppress only those of their own class.
Code DetectPerClass(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_DETECTION_H_
