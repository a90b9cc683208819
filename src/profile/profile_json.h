// A profile as JSON, which is also how it goes from a profiled program to msprof. docs/timing.md lists the fields.
#pragma once

#include "profile/profile.h"
#include "support/json.h"

namespace foothill::profile {

/// Each core's calls and spans are included only on request, as they are long.
Json profile_json(const Profile& profile, bool with_timeline);

}  // namespace foothill::profile
