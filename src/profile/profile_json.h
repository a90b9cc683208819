// A profile as JSON, which is also how it goes from a profiled program to msprof. docs/timing.md lists the fields.
#pragma once

#include "profile/profile.h"
#include "support/json.h"

namespace foothill::profile {

/// Each core's calls and spans are included only on request, as they are long.
Json profile_json(const Profile& profile, bool with_timeline);

/// The trace events of one core of such a report: a lane for each pipe.
Json trace_events(const Json& profile, const Json& core);

/// A whole file of the Trace Event format.
std::string trace_file(const Json& events);

/// "core3.veccore1", as the vendor's simulator names it.
std::string name_of_core(const Json& core);

}  // namespace foothill::profile
