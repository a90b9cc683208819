// foothill build and foothill run.
#include "cli/project_commands.h"

#include <fmt/core.h>

#include <cstdlib>
#include <memory>

#include "cli/settings.h"
#include "project/package.h"
#include "runtime/settings.h"
#include "support/error.h"
#include "support/text.h"
#include "support/toolkit.h"
#include "testing/npy.h"
#include "testing/run_once.h"

namespace foothill::cli {
namespace {

CLI::App& add_command(CLI::App& foothill, const char* name, const char* help, CallOptions& options) {
    CLI::App& command = *foothill.add_subcommand(name, help);
    command.add_option("DIR", options.folder, "An operator project")->required()->type_name("");
    add_setting(command, "--soc", "FOOTHILL_SOC", "NAME", "The chip; by default one that the project names");
    add_report_settings(command);
    return command;
}

project::Description describe(const fs::path& folder) {
    const chip::Chip* chosen = runtime::settings().chip;
    project::Description description = project::describe_project(folder);
    if (chosen != nullptr) description.compute_units = {std::string(chosen->family->name)};
    return description;
}

/// Takes ":TYPE" and ":SHAPE" off the end of FILE[:TYPE][:SHAPE]. TYPE:SHAPE alone leaves no file.
testing::WantedOutput take_output(const std::string& name, std::string& file) {
    testing::WantedOutput wanted{name};
    for (std::size_t colon = file.rfind(':'); colon != std::string::npos && !file.ends_with(".npy");
         colon = file.rfind(':')) {
        const std::string piece = file.substr(colon + 1);
        if (const auto shape = testing::parse_shape(piece)) {
            wanted.shape = shape;
        } else if (!(wanted.type = chip::parse_type(piece))) {
            throw UsageError("--out {}: '{}' is neither a shape, such as 8x2048, nor a type", name, piece);
        }
        file.resize(colon);
    }
    if (file.empty()) throw UsageError("--out {}: the file's name is missing", name);
    if (wanted.shape && !wanted.type && (wanted.type = chip::parse_type(file))) file.clear();
    return wanted;
}

}  // namespace

testing::Array load_input(const std::string& source, std::uint64_t seed) {
    const std::size_t colon = source.find(':');
    if (colon == std::string::npos || fs::exists(source) || source.ends_with(".npy")) return testing::read_npy(source);
    const auto type = chip::parse_type(source.substr(0, colon));
    const auto shape = testing::parse_shape(source.substr(colon + 1));
    if (!type || !shape) throw UsageError("'{}' is neither a file nor TYPE:SHAPE, such as fp16:8x2048", source);
    if (runtime::settings().dry) return testing::array_for_dry_run(*type, *shape, seed);
    return testing::random_array(*type, *shape, seed);
}

bool writes_files(const CallOptions& options) {
    return !options.output_folder.empty() || std::ranges::any_of(options.outputs, [](const std::string& text) {
        auto [name, file] = split_assignment(text, "--out");
        take_output(name, file);
        return !file.empty();
    });
}

std::string call_operator(const CallOptions& options) {
    runtime::settings();
    testing::Request request;
    std::vector<std::string> files;
    for (const std::string& text : options.inputs) {
        const auto [name, source] = split_assignment(text, "--in");
        request.inputs.push_back({name, load_input(source, options.seed + request.inputs.size())});
    }
    for (const std::string& text : options.outputs) {
        const auto [name, file] = split_assignment(text, "--out");
        request.outputs.push_back(take_output(name, files.emplace_back(file)));
    }
    for (const std::string& text : options.attributes) request.attributes.push_back(split_assignment(text, "--attr"));

    const project::Project project(describe(options.folder));
    const auto op = project.make_operator(options.op);
    const std::vector<testing::NamedArray> outputs = testing::run_once(op, std::move(request));
    std::string lines;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const auto& [name, array] = outputs[index];
        files.resize(std::max(files.size(), outputs.size()));
        if (files[index].empty() && !options.output_folder.empty()) {
            const auto earlier = std::count_if(outputs.data(), &outputs[index], [&](const testing::NamedArray& each) {
                return each.name == outputs[index].name;
            });
            files[index] =
                options.output_folder / fmt::format("{}{}.npy", name, earlier > 0 ? fmt::format(".{}", earlier) : "");
        }
        const bool is_kept = !runtime::settings().dry && !files[index].empty();
        if (is_kept) testing::write_npy(files[index], array);
        lines += fmt::format("{} on {} (emulated{}): {} = {}:{}{}\n", op->definition.name, op->chip.name,
                             runtime::settings().dry ? ", dry run" : "", name, chip::name_of(array.type),
                             opdef::describe(array.shape), is_kept ? ", written to " + files[index] : "");
    }
    return lines;
}

void add_call_options(CLI::App& command, CallOptions& options) {
    add_repeatable(command, "--in", options.inputs, "NAME=FILE|TYPE:SHAPE",
                   "An input: a .npy file, or random data such as fp16:8x2048");
    add_repeatable(command, "--out", options.outputs, "NAME=FILE[:TYPE][:SHAPE]",
                   "An output's .npy file, with what cannot be inferred");
    command.add_option("--out-dir", options.output_folder, "Write the other outputs there, as NAME.npy")
        ->type_name("DIR");
    command.add_option("--seed", options.seed, "Of random inputs; 0 by default")->type_name("N");
    add_setting(command, "--check", "FOOTHILL_CHECK", "LEVEL", "fast, full (the default) or strict");
    add_setting(command, "--threads", "FOOTHILL_THREADS", "N", "Host threads; by default one for each CPU");
    command.add_flag_callback(
        "--dry", [] { ::setenv("FOOTHILL_DRY", "1", 1); },
        "Check addresses, sizes and ordering without computing (FOOTHILL_DRY)");
}

CLI::App& add_call_command(CLI::App& foothill, const char* name, const char* help, CallOptions& options) {
    CLI::App& command = add_command(foothill, name, help, options);
    add_call_options(command, options);
    add_repeatable(command, "--attr", options.attributes, "NAME=VALUE", "An attribute; a list is written 1,2,3");
    command.add_option("--op", options.op, "The operator, if the project has several")->type_name("NAME");
    return command;
}

void add_project_commands(CLI::App& foothill) {
    const auto options = std::make_shared<CallOptions>();
    add_command(foothill, "build", "Build a project's package into DIR/build_out", *options).callback([options] {
        fmt::print("Built {}\n", project::build_package(project::Project(describe(options->folder))).string());
    });
    add_call_command(foothill, "run", "Build what is needed, and run an operator once", *options).callback([options] {
        fmt::print("{}", call_operator(*options));
    });
    foothill.add_subcommand("env", "Print what a shell needs to use this toolkit: eval \"$(foothill env)\"")
        ->callback([] { fmt::print(". {}\n", shell_quoted((toolkit_root() / "set_env.sh").string())); });
}

}  // namespace foothill::cli
