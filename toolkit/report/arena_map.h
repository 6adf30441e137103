#ifndef TOOLKIT_REPORT_ARENA_MAP_H_
#define TOOLKIT_REPORT_ARENA_MAP_H_

#include "toolkit/plan/planned_model.h"
#include "toolkit/text/json.h"

namespace sprat {

// Where and when each buffer of a compiled plan lies in the arena. Step i runs at time i + 1.
Json ArenaMap(const PlannedModel& planned);

}  // namespace sprat

#endif  // TOOLKIT_REPORT_ARENA_MAP_H_
