// Compiler options that name headers or their folders. A compiler leaves system folders out of its list of the files
// that it read, yet the cache and packages need every file of the user's, also those behind -isystem.
#pragma once

#include <string>
#include <vector>

#include "support/function_ref.h"

namespace foothill::builder {

/// Replaces the path of each such option, whether it is joined to the option or follows it.
void change_include_paths(std::vector<std::string>& options, FunctionRef<std::string(const std::string&)> change);

/// Turns each -isystem of a folder of the user's into an -I that is searched last.
std::vector<std::string> without_own_system_folders(const std::vector<std::string>& options);

/// Whether the options make a system folder of one of the user's.
bool has_own_system_folder(const std::vector<std::string>& options);

/// Removes the headers of the machine, of the toolkit, and of Python packages that the options give as system folders.
void drop_installed_headers(std::vector<std::string>& files, const std::vector<std::string>& options);

}  // namespace foothill::builder
