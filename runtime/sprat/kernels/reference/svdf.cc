#include "sprat/kernels/reference/svdf.h"

namespace sprat {

Code SvdfFloat(Step step) { return RunSvdf<FloatForm, FloatForm, PlainProduct>(step); }
Code SvdfHybrid(Step step) { return RunSvdf<HybridForm, HybridForm, PlainProduct>(step); }
Code SvdfInt8(Step step) { return RunSvdf<Int8Form, Int8Form, PlainProduct>(step); }
Code SvdfInt8State16(Step step) {
  return RunSvdf<SvdfFeature16Form, SvdfTime16Form, PlainProduct>(step);
}

}  // namespace sprat
