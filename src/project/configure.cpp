#include "project/configure.h"

#include <set>

#include "builder/compiler.h"
#include "project/presets.h"
#include "support/error.h"
#include "support/finding.h"
#include "support/json.h"
#include "support/process.h"
#include "support/text.h"
#include "support/toolkit.h"

namespace foothill::project {
namespace {

constexpr const char* kFileApi = ".cmake/api/v1";

/// What a configuration can depend on within a folder: the names of the sources, and CMake's own texts.
void add_configuration_inputs(const fs::path& folder, std::string& inputs) {
    for (const fs::path& entry : list_folder(folder)) {
        const std::string name = entry.filename().string();
        if (fs::is_directory(entry) && !fs::is_symlink(entry)) {
            const bool is_output = name.starts_with('.') || name == "build_out" || fs::exists(entry / "CMakeCache.txt");
            if (!is_output) add_configuration_inputs(entry, inputs);
        } else if (name == "CMakeLists.txt" || name == "CMakePresets.json" || entry.extension() == ".cmake") {
            inputs += entry.string() + read_file(entry);
        } else if (is_source(entry)) {
            inputs += entry.string();
        }
    }
}

/// The files that CMake says it has read, other than its own. A project may include some from anywhere.
std::vector<std::string> files_read_by_cmake(const fs::path& source, const fs::path& build) {
    std::set<std::string> files;
    for (const fs::path& reply : list_folder(build / kFileApi / "reply")) {
        if (!reply.filename().string().starts_with("cmakeFiles")) continue;
        const Json answer = read_json(reply);
        for (const Json& input : answer.at("inputs")) {
            if (!input.value("isCMake", false) && !input.value("isGenerated", false))
                files.insert((source / input.at("path").get<std::string>()).string());
        }
    }
    return {files.begin(), files.end()};
}

/// The name of the description that goes with the present contents of these files.
std::string description_name(const std::vector<std::string>& files) {
    std::string digests;
    for (const std::string& file : files) digests += fs::is_regular_file(file) ? content_hash(read_file(file)) : "-";
    return content_hash(digests);
}

OperatorError explain_cmake_failure(const fs::path& folder, const std::string& log) {
    constexpr std::string_view kLead = "CMake Error at ";
    SourceLine where{(folder / "CMakeLists.txt").string()};
    if (const std::size_t lead = log.find(kLead); lead != std::string::npos) {
        const std::size_t start = lead + kLead.size();
        const std::vector<std::string> place = split(log.substr(start, log.find(" (", start) - start), ":");
        if (place.size() >= 2)
            where = {(folder / place[0]).string(), static_cast<int>(parse_integer(place[1]).value_or(0))};
    }
    return OperatorError({FindingKind::BuildError, Severity::Error, "CMake cannot configure the project", where}, log);
}

}  // namespace

bool is_source(const fs::path& file) {
    return file.extension() == ".cpp" || file.extension() == ".cc" || file.extension() == ".cxx";
}

fs::path describing_modules() { return toolkit_root() / "share/foothill/describe"; }

fs::path configurations_folder() { return cache_root() / "configured"; }

fs::path configure(const fs::path& folder, const fs::path& source, const std::vector<std::string>& definitions) {
    const fs::path modules = toolkit_root() / "compiler/tikcpp/ascendc_kernel_cmake";
    std::string inputs = binary_interface();
    for (const fs::path& read : {folder, modules, describing_modules()}) add_configuration_inputs(read, inputs);
    const fs::path entry = configurations_folder() / content_hash(inputs);
    if (fs::exists(entry / "files")) {
        fs::path known = entry / description_name(split(read_file(entry / "files"), "\n"));
        if (fs::exists(known)) return known;
    }

    const TemporaryFolder build(entry);
    write_file(build.path() / kFileApi / "query/cmakeFiles-v1", "");
    std::vector<std::string> command{"cmake", "-S", source.string(), "-B", build.path().string()};
    for (const auto& [name, value] : preset_variables(folder)) command.push_back(fmt::format("-D{}={}", name, value));
    builder::append(command,
                    {"-Wno-dev", "--no-warn-unused-cli", "-DFOOTHILL_DESCRIBE_ONLY=ON", "-DASC_DIR=" + modules.string(),
                     "-DASCEND_CANN_PACKAGE_PATH=" + toolkit_root().string(), "-DCMAKE_C_COMPILER_FORCED=ON",
                     "-DCMAKE_CXX_COMPILER_FORCED=ON", "-DENABLE_CROSS_COMPILE=OFF", "-DENABLE_TEST=OFF"});
    builder::append(command, definitions);
    const CommandResult result = run({command});
    if (result.status != 0) throw explain_cmake_failure(folder, result.output);
    const std::vector<fs::path> packages = list_folder(build.path() / "foothill");
    if (packages.size() != 1) {
        throw UsageError("{} declares {} packages with npu_op_package, and this command takes exactly one",
                         folder.string(), packages.size());
    }
    const std::vector<std::string> files = files_read_by_cmake(source, build.path());
    fs::path description = entry / description_name(files);
    write_file(description, read_file(packages[0]));
    write_file(entry / "files", join(files, "\n"));
    return description;
}

}  // namespace foothill::project
