// Having CMake describe a project, and only again when something that it read has changed.
#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace foothill::project {

bool is_source(const fs::path& file);

/// The CMake files that stand in for an old project's functions, or for a missing project.
fs::path describing_modules();

/// Where CMake is run. What it generates there does not last.
fs::path configurations_folder();

/// Configures `source` for the project in `folder`, and returns the file that describes its one package.
/// Throws OperatorError if CMake fails.
fs::path configure(const fs::path& folder, const fs::path& source, const std::vector<std::string>& definitions);

}  // namespace foothill::project
