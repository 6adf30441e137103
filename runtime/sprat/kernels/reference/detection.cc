#include "sprat/kernels/reference/detection.h"

#include "sprat/math/exponential.h"
#include "sprat/math/unfused.h"

namespace sprat {
namespace {

float ValueAt(Step step, const AnchorRows& rows, int32_t anchor, int32_t column) {
  const int32_t at = anchor * rows.columns + column;
  const auto type = static_cast<DataType>(rows.type);
  if (type == DataType::kFloat32) return step.In<float>(rows.data)[at];
  const int32_t stored =
      type == DataType::kInt8 ? step.In<int8_t>(rows.data)[at] : step.In(rows.data)[at];
  return Product(static_cast<float>(stored - rows.zero_point), rows.scale);
}

float ScoreOf(Step step, int32_t anchor, int32_t label) {
  const auto& p = step.params<DetectionParams>();
  return ValueAt(step, p.scores, anchor, p.scores.columns - p.settings.classes + label);
}

DetectionBox DecodeBox(Step step, int32_t anchor) {
  const auto& p = step.params<DetectionParams>();
  DetectionBox box;
  for (int axis = 0; axis < 2; ++axis) {
    const float anchor_size = ValueAt(step, p.anchors, anchor, 2 + axis);
    const float offset = ValueAt(step, p.encodings, anchor, axis) / p.settings.offset_scales[axis];
    const float growth =
        Exp(ValueAt(step, p.encodings, anchor, 2 + axis) / p.settings.size_scales[axis]);
    const float centre = ValueAt(step, p.anchors, anchor, axis) + Product(offset, anchor_size);
    const float reach = Product(growth / 2, anchor_size);
    box.low[axis] = centre - reach;
    box.high[axis] = centre + reach;
  }
  return box;
}

float Area(const DetectionBox& box) {
  return Product(Max(box.high[0] - box.low[0], 0.0F), Max(box.high[1] - box.low[1], 0.0F));
}

float Overlap(const DetectionBox& a, const DetectionBox& b) {
  const float shared = Area({{Max(a.low[0], b.low[0]), Max(a.low[1], b.low[1])},
                             {Min(a.high[0], b.high[0]), Min(a.high[1], b.high[1])}});
  return shared > 0 ? shared / (Area(a) + Area(b) - shared) : 0;
}

// Ties go to the lower index.
bool Precedes(float score, int32_t index, float other_score, int32_t other_index) {
  return score > other_score || (score == other_score && index < other_index);
}

// One round of suppression: offer every anchor, then draw the survivors, best first. The candidates
// form a heap, as few of them are ever drawn.
class Suppression {
 public:
  explicit Suppression(Step step)
      : step_(step),
        settings_(step.params<DetectionParams>().settings),
        heap_(step.Out<DetectionCandidate>(step.params<DetectionParams>().candidates)),
        kept_(step.Out<DetectionBox>(step.params<DetectionParams>().kept)) {}

  void Offer(DetectionCandidate candidate) {
    if (candidate.score >= settings_.min_score) Raise(size_++, candidate);
  }

  // Null when there are no more.
  const DetectionBox* Draw(DetectionCandidate* candidate) {
    while (size_ > 0 && kept_count_ < settings_.boxes_per_pass) {
      *candidate = Pop();
      const DetectionBox box = DecodeBox(step_, candidate->anchor);
      int32_t rival = 0;
      while (rival < kept_count_ && !(Overlap(kept_[rival], box) > settings_.max_overlap)) ++rival;
      if (rival < kept_count_) continue;
      kept_[kept_count_] = box;
      return &kept_[kept_count_++];
    }
    return nullptr;
  }

 private:
  static bool Better(DetectionCandidate a, DetectionCandidate b) {
    return Precedes(a.score, a.anchor, b.score, b.anchor);
  }

  void Raise(int32_t hole, DetectionCandidate candidate) {
    for (; hole > 0 && Better(candidate, heap_[(hole - 1) / 2]); hole = (hole - 1) / 2) {
      heap_[hole] = heap_[(hole - 1) / 2];
    }
    heap_[hole] = candidate;
  }

  DetectionCandidate Pop() {
    const DetectionCandidate best = heap_[0];
    --size_;
    int32_t hole = 0;
    for (int32_t child = 1; child < size_; hole = child, child = 2 * hole + 1) {
      if (child + 1 < size_ && Better(heap_[child + 1], heap_[child])) ++child;
      heap_[hole] = heap_[child];
    }
    Raise(hole, heap_[size_]);
    return best;
  }

  Step step_;
  const DetectionSettings& settings_;
  DetectionCandidate* heap_;
  DetectionBox* kept_;
  int32_t size_ = 0;
  int32_t kept_count_ = 0;
};

// The anchor's best label after `previous`, which is -1 at first. Gives -1 if there is none.
int32_t NextLabel(Step step, int32_t anchor, int32_t previous) {
  const float bound = previous < 0 ? __builtin_inff() : ScoreOf(step, anchor, previous);
  int32_t best = -1;
  float best_score = 0;
  for (int32_t label = 0; label < step.params<DetectionParams>().settings.classes; ++label) {
    const float score = ScoreOf(step, anchor, label);
    if (Precedes(bound, previous, score, label) && (best < 0 || score > best_score)) {
      best = label;
      best_score = score;
    }
  }
  return best;
}

struct Results {
  void Set(int32_t entry, const DetectionBox& box, float label, float score) const {
    boxes[entry] = box;
    labels[entry] = label;
    scores[entry] = score;
  }

  DetectionBox* boxes;
  float* labels;
  float* scores;
};

Results ClearResults(Step step) {
  const auto& p = step.params<DetectionParams>();
  const Results results{step.Out<DetectionBox>(p.boxes), step.Out<float>(p.labels),
                        step.Out<float>(p.best_scores)};
  for (int32_t i = 0; i < p.settings.max_detections * p.settings.labels_per_box; ++i) {
    results.Set(i, {}, 0, 0);
  }
  return results;
}

}  // namespace

Code DetectAcrossClasses(Step step) {
  const auto& p = step.params<DetectionParams>();
  const Results results = ClearResults(step);
  Suppression suppression(step);
  for (int32_t anchor = 0; anchor < p.anchor_count; ++anchor) {
    const int32_t label = NextLabel(step, anchor, -1);
    if (label >= 0) suppression.Offer({ScoreOf(step, anchor, label), anchor});
  }
  int32_t count = 0;
  DetectionCandidate found;
  for (; const DetectionBox* box = suppression.Draw(&found); ++count) {
    for (int32_t i = 0, label = -1; i < p.settings.labels_per_box; ++i) {
      label = NextLabel(step, found.anchor, label);
      if (label < 0) break;
      results.Set(count * p.settings.labels_per_box + i, *box, static_cast<float>(label),
                  ScoreOf(step, found.anchor, label));
    }
  }
  *step.Out<float>(p.count) = static_cast<float>(count);
  return Code::kOk;
}

Code DetectPerClass(Step step) {
  const auto& p = step.params<DetectionParams>();
  const Results results = ClearResults(step);
  int32_t count = 0;
  for (int32_t label = 0; label < p.settings.classes; ++label) {
    Suppression suppression(step);
    for (int32_t anchor = 0; anchor < p.anchor_count; ++anchor) {
      suppression.Offer({ScoreOf(step, anchor, label), anchor});
    }
    DetectionCandidate found;
    while (const DetectionBox* box = suppression.Draw(&found)) {
      // The results stay sorted, and the worst drops out once they are full.
      if (count == p.settings.max_detections && found.score <= results.scores[count - 1]) break;
      count = Min(count + 1, p.settings.max_detections);
      int32_t at = count - 1;
      for (; at > 0 && results.scores[at - 1] < found.score; --at) {
        results.Set(at, results.boxes[at - 1], results.labels[at - 1], results.scores[at - 1]);
      }
      results.Set(at, *box, static_cast<float>(label), found.score);
    }
  }
  *step.Out<float>(p.count) = static_cast<float>(count);
  return Code::kOk;
}

}  // namespace sprat
