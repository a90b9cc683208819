#include "builder/sealed_binary.h"

#include <fmt/core.h>

#include <cstring>

#include "builder/builder.h"
#include "builder/include_options.h"
#include "support/finding.h"
#include "support/json.h"
#include "support/text.h"
#include "support/toolkit.h"

namespace foothill::builder {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostRecipe, sources, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelTensor, name, type, format)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KernelRecipe, op, family, source, entry, parameters, tensors, options,
                                                tiling_declarations, tiling_structure, input_count)

namespace {

using Record = nlohmann::json;

constexpr int kFormatVersion = 1;
constexpr std::string_view kMagic = "FOOTHILL";

std::string encode(const Record& record) {
    std::string bytes;
    Record::to_cbor(record, bytes);
    return bytes;
}

// Sources need not be UTF-8, so they are byte strings.
Record to_record(const FileSet& files) {
    Record record = Record::object();
    for (const auto& [path, contents] : files) record[path] = Record::binary({contents.begin(), contents.end()});
    return record;
}

FileSet to_files(const Record& record) {
    FileSet files;
    for (const auto& [path, contents] : record.items()) {
        files[path].assign(contents.get_binary().begin(), contents.get_binary().end());
    }
    return files;
}

std::string seal(const Artifact& artifact, const char* kind, const Record& recipe) {
    FileSet files;
    for (const std::string& source : artifact.sources) files[source] = read_file(source);
    const std::string record = encode(
        {{"format", kFormatVersion}, {"interface", binary_interface()}, {kind, recipe}, {"files", to_record(files)}});
    const std::uint64_t length = record.size();
    return (read_file(artifact.path) + record)
        .append(reinterpret_cast<const char*>(&length), sizeof length)
        .append(kMagic);
}

[[noreturn]] void refuse(const fs::path& binary, std::string_view why) {
    throw OperatorError(FindingKind::OperatorNotFoundOrShadowed, fmt::format("{} {}", binary.string(), why));
}

/// Gives `use` the binary's record, which is null if it has none.
template <typename Use>
auto with_record(const fs::path& binary, const Use& use) {
    const std::string bytes = read_file(binary);
    std::uint64_t length = 0;
    const std::size_t footer = sizeof length + kMagic.size();
    if (bytes.size() < footer || !bytes.ends_with(kMagic)) return use(Record());
    const std::size_t end = bytes.size() - footer;
    std::memcpy(&length, bytes.data() + end, sizeof length);
    try {
        const Record record =
            Record::from_cbor(std::string_view(bytes).substr(end - std::min(length, end), std::min(length, end)));
        if (record.at("format") > kFormatVersion) {
            refuse(binary, fmt::format("has format {}, which is newer than this release of Foothill reads",
                                       record["format"].dump()));
        }
        return use(record);
    } catch (const Record::exception& error) {
        refuse(binary, fmt::format("is damaged: {}", error.what()));
    }
}

/// The sources of a binary, written out below the cache at their original paths.
class UnpackedSources {
public:
    explicit UnpackedSources(const Record& files)
        : root_((cache_root() / "sources" / content_hash(encode(files))).string()) {
        const FileSet contents = to_files(files);
        unpack_once(root_, contents);
        // An include such as "../op_kernel/x.h" passes through folders that may hold nothing.
        for (const auto& [path, unused] : contents) fs::create_directories(fs::path(root_ + path).parent_path());
    }

    void relocate(std::string& path) const { path.insert(0, root_); }

    /// Folders are searched among the unpacked files first; one that held no source is searched where it was.
    void relocate(std::vector<std::string>& options) const {
        change_include_paths(options, [&](const std::string& path) {
            return path.starts_with('/') && fs::exists(root_ + path) ? root_ + path : path;
        });
    }

private:
    std::string root_;
};

/// Sources that are still where they were are used there, so that findings name the user's files.
KernelRecipe recipe_on_disk(const Record& record) {
    auto recipe = record.at("kernel").get<KernelRecipe>();
    const FileSet files = to_files(record.at("files"));
    const auto is_in_place = [](const auto& file) {
        return fs::is_regular_file(file.first) && read_file(file.first) == file.second;
    };
    if (!std::all_of(files.begin(), files.end(), is_in_place)) {
        const UnpackedSources sources(record.at("files"));
        sources.relocate(recipe.source);
        sources.relocate(recipe.options);
    }
    return recipe;
}

fs::path rebuild(const Record& record) {
    if (record.contains("kernel")) return build_kernel(recipe_on_disk(record)).path;
    const UnpackedSources sources(record.at("files"));
    auto recipe = record.at("host").get<HostRecipe>();
    for (std::string& source : recipe.sources) sources.relocate(source);
    sources.relocate(recipe.options);
    return build_host(recipe).path;
}

}  // namespace

std::string seal(const Artifact& artifact, const HostRecipe& recipe) { return seal(artifact, "host", recipe); }
std::string seal(const Artifact& artifact, const KernelRecipe& recipe) { return seal(artifact, "kernel", recipe); }

std::optional<KernelRecipe> read_kernel_recipe(const fs::path& binary) {
    return with_record(binary, [](const Record& record) {
        return record.contains("kernel") ? std::optional(record["kernel"].get<KernelRecipe>()) : std::nullopt;
    });
}

bool is_sealed(const fs::path& binary) { return read_file(binary).ends_with(kMagic); }

fs::path loadable(const fs::path& binary) {
    return with_record(binary, [&](const Record& record) {
        if (record.is_null()) refuse(binary, "was not built by Foothill; build the operator from its sources");
        return record.at("interface") == binary_interface() ? binary : rebuild(record);
    });
}

RunnableKernel runnable_kernel(const fs::path& binary) {
    RunnableKernel kernel{loadable(binary)};
    kernel.build_with = [binary](const std::vector<std::string>& options) {
        KernelRecipe recipe = with_record(binary, recipe_on_disk);
        append(recipe.options, options);
        return build_kernel(recipe).path;
    };
    kernel.find_tiling_views = [binary] { return inspect_kernel(with_record(binary, recipe_on_disk)).tiling_views; };
    return with_record(binary, [&](const Record& record) {
        std::vector<std::string> texts;
        for (const auto& [path, text] : to_files(record.at("files"))) texts.push_back(text);
        kernel.describe(record.at("kernel").get<KernelRecipe>(), texts);
        return kernel;
    });
}

std::string pack_files(const FileSet& files) { return encode(to_record(files)); }

FileSet unpack_files(std::string_view archive) { return to_files(Record::from_cbor(archive)); }

}  // namespace foothill::builder
