#include "sprat/kernels/helium/packed_conv.h"

#include "sprat/kernels/helium/packed_tile.h"

namespace sprat {

using helium::RunConv;

Code HeliumConv1Plain(Step step) { return RunConv(step, helium::SpratHeliumTile1Plain); }
Code HeliumConv1Signed(Step step) { return RunConv(step, helium::SpratHeliumTile1Signed); }
Code HeliumConv2Plain(Step step) { return RunConv(step, helium::SpratHeliumTile2Plain); }
Code HeliumConv2Signed(Step step) { return RunConv(step, helium::SpratHeliumTile2Signed); }
Code HeliumConv4Plain(Step step) { return RunConv(step, helium::SpratHeliumTile4Plain); }
Code HeliumConv4Signed(Step step) { return RunConv(step, helium::SpratHeliumTile4Signed); }
Code HeliumConvAnyPlain(Step step) { return RunConv(step, helium::SpratHeliumTileAnyPlain); }
Code HeliumConvAnySigned(Step step) { return RunConv(step, helium::SpratHeliumTileAnySigned); }
Code HeliumConvAnyClamped(Step step) { return RunConv(step, helium::SpratHeliumTileAnyClamped); }

}  // namespace sprat
