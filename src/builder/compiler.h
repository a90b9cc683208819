// Running the C++ compiler, behind a cache that goes by the contents of every file that was read.
#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace foothill::builder {

struct Compilation {
    /// Everything but the compiler, the source and the output.
    std::vector<std::string> arguments;
    /// Placed after the source.
    std::vector<std::string> link_arguments;
    /// A file of the user's, or else `generated_source` is compiled.
    fs::path source;
    std::string generated_source;
    /// What to run in place of the compiler, if anything. It is given the same arguments.
    fs::path program;
};

struct Artifact {
    /// In the cache. Its name follows from its contents' inputs, so the file never changes.
    fs::path path;
    /// The user's files that went into it, as absolute paths.
    std::vector<std::string> sources;
};

/// What the compiler printed when it refused.
struct CompilerRefusal {
    std::string log;
};

/// Throws CompilerRefusal.
Artifact compile(const Compilation& compilation);

struct Preprocessed {
    std::string text;
    /// The user's files that went into it, as absolute paths.
    std::vector<std::string> sources;
};

/// Throws CompilerRefusal.
Preprocessed preprocess(const fs::path& source, std::vector<std::string> arguments);

/// With no cache. Returns its warnings, and throws CompilerRefusal.
std::string run_compiler(std::vector<std::string> arguments, const fs::path& program = {});

/// A path as a make rule spells it.
std::string escaped_for_make(std::string_view path);

/// FOOTHILL_CXX, else the first of g++, c++ and clang++ on the PATH.
const fs::path& compiler();
bool compiler_is_gcc();

/// The arguments that find the toolkit's headers, and those that link its library.
std::vector<std::string> toolkit_include_arguments();
std::vector<std::string> toolkit_link_arguments();

inline void append(std::vector<std::string>& to, const std::vector<std::string>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

}  // namespace foothill::builder
