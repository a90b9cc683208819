#include "builder/compiler.h"

#include <algorithm>
#include <cstdio>
#include <optional>

#include "builder/include_options.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"
#include "support/toolkit.h"

namespace foothill::builder {
namespace {

constexpr std::string_view kSeparator{"\0", 1};

std::string compiler_identity(const fs::path& chosen) {
    const fs::path program = fs::canonical(chosen.empty() ? compiler() : chosen);
    return fmt::format("{} {} {}", program.string(), fs::file_size(program),
                       fs::last_write_time(program).time_since_epoch().count());
}

/// The prerequisites of a make rule, where spaces and hashes are escaped by backslashes and dollars are doubled.
std::vector<std::string> parse_dependencies(std::string_view rule) {
    std::vector<std::string> paths(1);
    for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
        const char next = at + 1 < rule.size() ? rule[at + 1] : '\0';
        if ((rule[at] == '\\' && (next == ' ' || next == '#')) || (rule[at] == '$' && next == '$')) {
            paths.back() += rule[++at];
        } else if (rule[at] == ' ' || rule[at] == '\n' || (rule[at] == '\\' && next == '\n')) {
            paths.emplace_back();
        } else {
            paths.back() += rule[at];
        }
    }
    std::erase(paths, "");
    for (std::string& path : paths) path = fs::absolute(path).string();
    return paths;
}

/// Makes the compiler list the user's files as it works.
class DependencyRule {
public:
    DependencyRule(const fs::path& folder, const std::vector<std::string>& arguments)
        : file_(folder / "rule"), arguments_(arguments), lists_all_(has_own_system_folder(arguments)) {}

    [[nodiscard]] std::vector<std::string> options() const {
        std::vector<std::string> options{lists_all_ ? "-MD" : "-MMD"};
        // A package must find each header again by the path that led to it.
        if (lists_all_ && compiler_is_gcc()) options.emplace_back("-fno-canonical-system-headers");
        append(options, {"-MT", "binary", "-MF", file_.string()});
        return options;
    }

    [[nodiscard]] std::vector<std::string> sources() const {
        std::vector<std::string> files = parse_dependencies(read_file(file_));
        if (lists_all_) drop_installed_headers(files, arguments_);
        return files;
    }

private:
    fs::path file_;
    std::vector<std::string> arguments_;
    bool lists_all_;
};

/// Nothing if one of the files is gone.
std::optional<std::string> hash_sources(const std::string& key, const std::vector<std::string>& sources) {
    std::string digests = key;
    for (const std::string& source : sources) {
        if (!fs::is_regular_file(source)) return std::nullopt;
        digests += content_hash(read_file(source));
    }
    return content_hash(digests);
}

/// One way of compiling, and the binaries that it has given for different contents of the files that it reads.
class CacheEntry {
public:
    explicit CacheEntry(const Compilation& compilation)
        : key_(content_hash(join(
              {binary_interface(), compiler_identity(compilation.program), join(compilation.arguments, kSeparator),
               join(compilation.link_arguments, kSeparator), compilation.source.string(), compilation.generated_source},
              kSeparator))),
          folder_(cache_root() / "compiled" / key_) {}

    [[nodiscard]] const fs::path& folder() const { return folder_; }

    [[nodiscard]] std::optional<Artifact> find() const {
        if (!fs::exists(folder_ / "sources")) return std::nullopt;
        std::vector<std::string> sources = split(read_file(folder_ / "sources"), kSeparator);
        const std::optional<std::string> hash = hash_sources(key_, sources);
        if (!hash || !fs::exists(folder_ / *hash)) return std::nullopt;
        return Artifact{folder_ / *hash, std::move(sources)};
    }

    [[nodiscard]] Artifact keep(const fs::path& binary, std::vector<std::string> sources,
                                fs::file_time_type started) const {
        // A file that was saved meanwhile may not be the one compiled, so that binary is never found again.
        const auto saved_meanwhile = [&](const std::string& source) {
            std::error_code gone;
            return fs::last_write_time(source, gone) > started;
        };
        const std::optional<std::string> hash = hash_sources(key_, sources);
        const bool reusable = hash && std::none_of(sources.begin(), sources.end(), saved_meanwhile);
        const fs::path kept = folder_ / (reusable ? *hash : content_hash(read_file(binary)));
        fs::rename(binary, kept);
        write_file(folder_ / "sources", join(sources, kSeparator));
        return {kept, std::move(sources)};
    }

private:
    std::string key_;
    fs::path folder_;
};

}  // namespace

std::string escaped_for_make(std::string_view path) {
    std::string escaped;
    for (const char letter : path) {
        if (letter == ' ' || letter == '#') escaped += '\\';
        if (letter == '$') escaped += '$';
        escaped += letter;
    }
    return escaped;
}

const fs::path& compiler() {
    static const fs::path found = [] {
        const std::optional<std::string> chosen = environment_variable("FOOTHILL_CXX");
        for (const std::string& name : chosen ? std::vector{*chosen} : split("g++ c++ clang++", " ")) {
            if (fs::path program = find_program(name); !program.empty()) return program;
        }
        throw UsageError("cannot find the C++ compiler {}", chosen.value_or("g++: install it, or set FOOTHILL_CXX"));
    }();
    return found;
}

bool compiler_is_gcc() { return !contains(fs::canonical(compiler()).filename().string(), "clang"); }

std::vector<std::string> toolkit_include_arguments() { return {"-isystem", (toolkit_root() / "include").string()}; }

std::vector<std::string> toolkit_link_arguments() {
    return {"-L" + (toolkit_root() / "lib64").string(), "-lfoothill", "-Wl,--no-undefined"};
}

std::string run_compiler(std::vector<std::string> arguments, const fs::path& program) {
    arguments.insert(arguments.begin(), (program.empty() ? compiler() : program).string());
    // Diagnostics are read back, so they must be in English.
    CommandResult result = run({std::move(arguments), {}, {"LC_ALL=C"}});
    for (const char* cause : {"No space left on device", "Disk quota exceeded", "File too large"}) {
        if (result.status != 0 && contains(result.output, cause))
            throw UsageError("the compiler cannot write in {} or the temporary folder: {}", cache_root().string(),
                             cause);
    }
    if (result.status != 0) throw CompilerRefusal{std::move(result.output)};
    return std::move(result.output);
}

Artifact compile(const Compilation& compilation) {
    const CacheEntry entry(compilation);
    if (std::optional<Artifact> cached = entry.find()) return *std::move(cached);

    fs::path source = compilation.source;
    if (source.empty()) write_file(source = entry.folder() / "generated.cpp", compilation.generated_source);
    const TemporaryFolder scratch(entry.folder());
    const fs::path binary = scratch.path() / "binary";
    const DependencyRule rule(scratch.path(), compilation.arguments);
    std::vector<std::string> arguments = compilation.arguments;
    arguments.emplace_back("-pipe");
    append(arguments, rule.options());
    append(arguments, {source.string(), "-o", binary.string()});
    append(arguments, compilation.link_arguments);

    const fs::file_time_type started = fs::file_time_type::clock::now();
    const std::string warnings = run_compiler(std::move(arguments), compilation.program);
    std::fputs(warnings.c_str(), stderr);

    std::vector<std::string> sources = rule.sources();
    if (compilation.source.empty()) std::erase(sources, source.string());
    return entry.keep(binary, std::move(sources), started);
}

Preprocessed preprocess(const fs::path& source, std::vector<std::string> arguments) {
    const TemporaryFolder scratch;
    const fs::path text = scratch.path() / "text";
    const DependencyRule rule(scratch.path(), arguments);
    append(arguments, rule.options());
    append(arguments, {"-E", "-x", "c++", source.string(), "-o", text.string()});
    run_compiler(std::move(arguments));
    return {read_file(text), rule.sources()};
}

}  // namespace foothill::builder
