// Convolutions and fully connected layers on weights as the model stores them.
#ifndef SPRAT_KERNELS_DSP_RAW_CONV_H_
#define SPRAT_KERNELS_DSP_RAW_CONV_H_

#include "sprat/kernels/dsp/patches.h"
#include "sprat/kernels/dsp/raw_layer.h"
#include "sprat/kernels/step.h"

namespace sprat {

struct RawConvDspParams {
  dsp::PatchParams patches;
  dsp::RawLayerParams layer;
};

// Widened pairs need at least 2 output channels and a patch of at least 4 bytes.
Code RawConvDsp(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_DSP_RAW_CONV_H_
