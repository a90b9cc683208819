#include "project/presets.h"

#include <algorithm>

#include "support/json.h"
#include "support/text.h"

namespace foothill::project {
namespace {

constexpr const char* kFile = "CMakePresets.json";

/// Null if the document has none.
Json* cache_variables(Json& document) {
    if (!document.contains("configurePresets") || !document["configurePresets"].is_array()) return nullptr;
    Json* chosen = nullptr;
    for (Json& preset : document["configurePresets"]) {
        if (!preset.contains("cacheVariables") || !preset["cacheVariables"].is_object()) continue;
        if (chosen == nullptr || preset["name"] == "default") chosen = &preset["cacheVariables"];
    }
    return chosen;
}

/// A variable is its value, or an object that has one.
Json& value_of(Json& variable) { return variable.is_object() ? variable["value"] : variable; }

std::string text_of(Json& variable) {
    const Json& value = value_of(variable);
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

}  // namespace

std::map<std::string, std::string> preset_variables(const fs::path& project) {
    std::map<std::string, std::string> variables;
    if (!fs::exists(project / kFile)) return variables;
    Json document = read_json(project / kFile);
    Json* listed = cache_variables(document);
    if (listed == nullptr) return variables;
    constexpr std::string_view kSourceFolder = "${sourceDir}";
    for (const auto& item : listed->items()) {
        std::string text = text_of(item.value());
        for (auto at = text.find(kSourceFolder); at != std::string::npos;
             at = text.find(kSourceFolder, at + project.native().size()))
            text.replace(at, kSourceFolder.size(), project.native());
        variables[item.key()] = text;
    }
    return variables;
}

std::optional<std::string> presets_with_families(const fs::path& project,
                                                 const std::vector<const chip::Family*>& families) {
    if (!fs::exists(project / kFile)) return std::nullopt;
    Json document = read_json(project / kFile);
    Json* listed = cache_variables(document);
    if (listed == nullptr) return std::nullopt;
    Json& variable = (*listed)["ASCEND_COMPUTE_UNIT"];
    std::vector<std::string> units = split(text_of(variable), ";");
    const std::size_t before = units.size();
    for (const chip::Family* family : families) {
        const auto names_it = [&](const std::string& unit) {
            const chip::Chip* chip = chip::lookup_chip(unit);
            return chip != nullptr && chip->family == family;
        };
        if (std::none_of(units.begin(), units.end(), names_it)) units.emplace_back(family->name);
    }
    if (units.size() == before) return std::nullopt;
    value_of(variable) = join(units, ";");
    return to_text(document);
}

}  // namespace foothill::project
