// Kinds of option that several commands have.
#pragma once

#include "cli/commands.h"

namespace foothill::cli {

/// A variable by another name, so that there is one reader for both.
void add_setting(CLI::App& command, const std::string& option, const char* variable, const char* value_name,
                 const std::string& help);

/// --report, --suppress and --suppress-file.
void add_report_settings(CLI::App& command);

void add_repeatable(CLI::App& command, const char* option, std::vector<std::string>& values, const char* form,
                    const char* help);

/// Gives a second dash to these options, whose letters the parser would take for a bundle of short ones.
void respell_options(std::vector<std::string>& arguments, const std::vector<std::string>& with_one_dash);

/// The two sides of NAME=VALUE.
std::pair<std::string, std::string> split_assignment(const std::string& text, const char* option);

}  // namespace foothill::cli
