// atc --singleop.
#pragma once

#include "support/files.h"

namespace foothill::single_op {

/// Makes a model of each entry from the installed operators, for the chosen chip, and returns their files. If one entry
/// is refused, none is written.
std::vector<fs::path> convert(const fs::path& description, const fs::path& folder);

}  // namespace foothill::single_op
