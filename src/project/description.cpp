#include "project/description.h"

#include <algorithm>

#include "builder/builder.h"
#include "check/report.h"
#include "project/configure.h"
#include "project/presets.h"
#include "support/error.h"
#include "support/finding.h"
#include "support/text.h"
#include "support/toolkit.h"

namespace foothill::project {
namespace {

using Fields = std::vector<std::string>;

void read_line_into(Description& description, const std::string& key, const Fields& values) {
    const std::string first = values.empty() ? "" : values[0];
    const Fields rest(values.begin() + (values.empty() ? 0 : 1), values.end());
    // A rule's lines follow the one that opens it.
    const auto scope = [&] { return RuleScope{first == "ALL" ? "" : first, rest}; };
    if (key == "vendor") description.vendor = first;
    if (key == "compute_units") description.compute_units = values;
    if (key == "type")
        description.type = first == "RUN"      ? PackageType::Run
                           : first == "SHARED" ? PackageType::Shared
                                               : PackageType::Static;
    if (key == "with_sources") description.with_sources = first == "1";
    if (key == "with_kernels") description.with_kernels = first == "1";
    if (key == "as_run_file") description.as_run_file = first == "1";
    if (key == "output_folder") description.output_folder = first;
    if (key == "generated_folder") description.generated_folder = first;
    if (key == "definition_sources") builder::append(description.definitions.sources, values);
    if (key == "definition_options") builder::append(description.definitions.options, values);
    if (key == "library_file") description.libraries[first].built = rest.at(0);
    if (key == "library_sources") builder::append(description.libraries[first].recipe.sources, rest);
    if (key == "library_options") builder::append(description.libraries[first].recipe.options, rest);
    if (key == "kernel_base") description.kernel_base = first;
    if (key == "kernel_source_rule") description.kernel_sources.push_back({scope()});
    if (key == "kernel_folder") description.kernel_sources.back().folder = first;
    if (key == "kernel_file") description.kernel_sources.back().file = first;
    if (key == "kernel_option_rule") description.kernel_options.push_back({scope()});
    if (key == "kernel_options") description.kernel_options.back().options = values;
    if (key == "files") {
        for (const std::string& file : rest) description.files.emplace_back(file, first);
    }
}

/// Configures `source`, which is the project or stands in for it.
Description ask_cmake(const fs::path& folder, const fs::path& source, const Fields& definitions = {}) {
    return read_description(configure(folder, source, definitions));
}

bool calls(const fs::path& lists, std::string_view call) {
    return fs::is_regular_file(lists) && contains(join(split(to_lower(read_file(lists)), " \t\r\n"), ""), call);
}

void require_parts(const fs::path& folder) {
    for (const char* part : {"op_host", "op_kernel"}) {
        if (fs::is_directory(folder / part)) continue;
        if (fs::is_directory(folder / "cpukernel"))
            throw UsageError("{}: AI CPU operators are not supported", folder.string());
        if (fs::is_directory(folder / "tbe"))
            throw UsageError("{}: TBE Python operators are not supported", folder.string());
        throw UsageError("{} is no operator project: it has no {}/, and no CMakeLists.txt that calls find_package(ASC)",
                         folder.string(), part);
    }
}

/// CMake files that are meant to lie within some larger project. What they need of that is anyone's guess, so if they
/// cannot be read the sources are still built.
Description read_fragments(const fs::path& folder) {
    const auto parts = {folder, folder / "op_host", folder / "op_kernel"};
    if (std::none_of(parts.begin(), parts.end(),
                     [](const fs::path& part) { return fs::exists(part / "CMakeLists.txt"); }))
        return {};
    try {
        return ask_cmake(folder, describing_modules() / "fragments", {"-DFOOTHILL_PROJECT=" + folder.string()});
    } catch (const OperatorError& error) {
        Finding finding = error.finding();
        finding.severity = Severity::Warning;
        finding.message = "CMake cannot read this file without the project around it, so no compile options apply";
        check::ProcessReport::instance().add(finding);
        return {};
    }
}

Description describe_without_package(const fs::path& folder) {
    require_parts(folder);
    const bool is_old_project = fs::exists(folder / "cmake/func.cmake") &&
                                calls(folder / "CMakeLists.txt", "project(") &&
                                calls(folder / "op_host/CMakeLists.txt", "opbuild(");
    Description description =
        is_old_project ? ask_cmake(folder, folder,
                                   {"-DCMAKE_PROJECT_INCLUDE=" + (describing_modules() / "OldProject.cmake").string()})
                       : read_fragments(folder);
    std::map<std::string, std::string> variables = preset_variables(folder);
    if (!is_old_project && !variables["vendor_name"].empty()) description.vendor = variables["vendor_name"];
    if (!is_old_project) description.compute_units = split(variables["ASCEND_COMPUTE_UNIT"], ";");
    if (description.kernel_base.empty()) description.kernel_base = folder / "op_kernel";
    description.definitions = host_recipe_of(folder / "op_host");
    return description;
}

/// Those that the CMake files list, or else the sources in the usual folders.
std::map<std::string, HostLibrary> plugins_of(const fs::path& folder, const Description& description) {
    std::map<std::string, HostLibrary> plugins;
    for (const auto& [part, type] :
         {std::pair{"tf_plugin", "TF_PLUGIN"}, {"mindspore_plugin", "TF_PLUGIN"}, {"onnx_plugin", "ONNX_PLUGIN"}}) {
        if (const auto listed = description.libraries.find(type); listed != description.libraries.end()) {
            plugins[type] = {listed->second.recipe};
            continue;
        }
        for (const fs::path& file : list_folder(folder / "framework" / part)) {
            if (is_source(file)) plugins[type].recipe.sources.push_back(file.string());
        }
    }
    return plugins;
}

}  // namespace

builder::Artifact HostLibrary::build() const {
    return built.empty() ? builder::build_host(recipe) : builder::Artifact{built, builder::host_sources(recipe)};
}

builder::HostRecipe host_recipe_of(const fs::path& host_folder) {
    builder::HostRecipe recipe{.options = {"-I" + (host_folder.parent_path() / "op_kernel").string()}};
    for (const fs::path& file : list_folder(host_folder)) {
        if (is_source(file)) recipe.sources.push_back(file.string());
    }
    return recipe;
}

bool RuleScope::covers(const std::string& name, const chip::Family& family) const {
    const auto names_family = [&](const std::string& unit) {
        const chip::Chip* chip = chip::lookup_chip(unit);
        return chip != nullptr && chip->family == &family;
    };
    return (op.empty() || op == name) && (units.empty() || std::any_of(units.begin(), units.end(), names_family));
}

Description read_description(const fs::path& file) {
    Description description;
    for (const std::string& line : split(read_file(file), "\n")) {
        const Fields fields = split(line, "\t");
        read_line_into(description, fields[0], {fields.begin() + 1, fields.end()});
    }
    for (auto& [type, library] : description.libraries) {
        std::erase_if(library.recipe.sources, [](const std::string& source) { return !is_source(source); });
    }
    std::erase_if(description.definitions.sources, [](const std::string& source) { return !is_source(source); });
    return description;
}

Description describe_project(const fs::path& given) {
    if (!fs::is_directory(given)) throw UsageError("there is no folder {}", given.string());
    const fs::path folder = fs::canonical(given);
    // People lay an old project's op_host/ and op_kernel/ over a newly generated one, CMake files and all.
    const bool uses_package =
        calls(folder / "CMakeLists.txt", "find_package(asc") && !calls(folder / "op_host/CMakeLists.txt", "opbuild(");
    Description description = uses_package ? ask_cmake(folder, folder) : describe_without_package(folder);

    // The tiling library may have sources and options that the definitions alone do not need.
    builder::HostRecipe& tiling = description.libraries["TILING"].recipe;
    // Stand-ins for generated sources went with the folder that CMake was run in.
    const std::string configured = configurations_folder().string();
    std::erase_if(tiling.sources, [&](const std::string& source) { return source.starts_with(configured); });
    if (!tiling.sources.empty()) description.definitions = tiling;
    description.libraries = plugins_of(folder, description);
    description.libraries["TILING"] = {description.definitions};
    description.output_folder = folder / "build_out";
    description.generated_folder = description.output_folder / "autogen";
    return description;
}

Description describe_files(const FileSet& files, const chip::Family& family) {
    std::string everything;
    for (const auto& [name, contents] : files) everything += name + contents;
    const fs::path folder = cache_root() / "generated" / content_hash(everything);
    unpack_once(folder, files);
    Description description = describe_project(folder);
    description.compute_units = {std::string(family.name)};
    return description;
}

}  // namespace foothill::project
