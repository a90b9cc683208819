#include "msopst/case_file.h"

#include <algorithm>

#include "runtime/packages.h"
#include "runtime/status.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

namespace foothill::msopst {
namespace {

constexpr std::size_t kMostCases = 10000;

/// A field holds one value or a list of them.
Json choices_in(const Json& tensor, const std::string& field) {
    static const Json defaults{{"format", "ND"}, {"data_distribute", "uniform"}, {"value_range", {0.1, 1.0}}};
    const bool is_typical = field == "shape" && tensor.contains("typical_shape");
    if (!is_typical && !tensor.contains(field) && !defaults.contains(field)) throw UsageError("'{}' is missing", field);
    const Json& value = is_typical ? tensor["typical_shape"] : tensor.contains(field) ? tensor[field] : defaults[field];
    const bool nests = field == "shape" || field == "value_range";
    if (!nests && value == Json::array()) throw UsageError("'{}' is empty", field);
    return value.is_array() && (!nests || (!value.empty() && value[0].is_array())) ? value : Json::array({value});
}

void flatten(const Json& value, std::vector<double>& numbers) {
    if (!value.is_array())
        return numbers.push_back(value.is_boolean() ? (value.get<bool>() ? 1 : 0) : value.get<double>());
    for (const Json& item : value) flatten(item, numbers);
}

opdef::Shape shape_in(const Json& value) {
    if (value.is_array() && value.empty()) return {};
    const std::string text =
        value.is_array() ? join_each(value, [](const Json& dim) { return dim.dump(); }) : value.dump();
    if (const auto shape = testing::parse_shape(text)) return *shape;
    throw UsageError("{} is not a shape{}", value.dump(), contains(text, "-") ? " to run; give typical_shape too" : "");
}

/// Which of each field's values a case has.
using Choice = std::map<std::string, std::size_t>;

TensorCase tensor_in(const Json& tensor, const Choice& choice, const fs::path& folder) {
    const auto chosen = [&](const std::string& field) {
        const Json all = choices_in(tensor, field);
        return all[all.size() == 1 ? 0 : choice.at(field)];
    };
    TensorCase made{tensor.value("name", "")};
    const std::string type = chosen("type");
    if (to_lower(type) == "undefined") return made;
    const std::string format = chosen("format");
    if (!chip::parse_type(type)) throw UsageError("'{}' is no type", type);
    if (!chip::parse_format(format)) throw UsageError("'{}' is no format", format);
    made.type = *chip::parse_type(type);
    made.format = *chip::parse_format(format);
    made.shape = shape_in(chosen("shape"));
    made.distribution = chosen("data_distribute");
    const Json range = chosen("value_range");
    if (range.size() != 2 || !range[0].is_number() || !range[1].is_number() || range[0] > range[1])
        throw UsageError("value_range {} is not [low, high]", range.dump());
    made.range = {range[0], range[1]};
    if (tensor.contains("value") && tensor["value"].is_string()) {
        made.file = folder / tensor["value"].get<std::string>();
    } else if (tensor.contains("value")) {
        flatten(tensor["value"], made.values.emplace());
    }
    return made;
}

/// Position i of a field goes with position i of the same field in every tensor. Fields vary apart from each other,
/// except that formats go with types if there are as many.
std::vector<Choice> all_choices(const Json& tensors) {
    std::vector<Choice> choices(1);
    std::size_t type_count = 0;
    for (const std::string field : {"type", "format", "shape", "data_distribute", "value_range"}) {
        std::size_t count = 1;
        for (const Json& tensor : tensors) {
            if (field == "shape" && !tensor.contains(field) && choices_in(tensor, "type")[0] == "UNDEFINED") continue;
            const std::size_t own = choices_in(tensor, field).size();
            if (own > 1 && count > 1 && own != count)
                throw UsageError("one tensor has {} values of '{}', and another {}", count, field, own);
            count = std::max(count, own);
        }
        if (field == "type") type_count = count;
        if (choices.size() * count > kMostCases) throw UsageError("it makes more than {} cases", kMostCases);
        std::vector<Choice> wider;
        for (Choice choice : choices) {
            for (std::size_t index = 0; index < count; ++index) {
                choice[field] = index;
                if (field != "format" || count != type_count || index == choice["type"]) wider.push_back(choice);
            }
        }
        choices = std::move(wider);
    }
    return choices;
}

std::shared_ptr<const runtime::Operator> operator_named_in(const Json& entry) {
    if (entry.contains("op")) return runtime::find_operator(entry["op"]);
    for (const std::string& word : split(entry.value("case_name", ""), "_- .")) {
        try {
            return runtime::find_operator(word);
        } catch (const runtime::ApiError&) {
            continue;
        }
    }
    throw UsageError("'op' is missing, and no part of case_name is an installed operator");
}

/// A short entry has one shape and distribution for all inputs, and stands for every declared type.
Json spelt_out(Json entry) {
    const auto op = operator_named_in(entry);
    entry["op"] = op->definition.name;
    for (const opdef::Parameter& input : op->signature.inputs) {
        Json tensor{{"name", input.name + (input.presence == opdef::Presence::Dynamic ? "0" : "")}};
        for (std::size_t index = 0; index < input.types.size(); ++index) {
            tensor["type"].push_back(chip::name_of(input.types[index]));
            tensor["format"].push_back(chip::name_of(input.formats[index]));
        }
        for (const char* field : {"type", "format", "shape", "data_distribute", "value_range"}) {
            if (entry.contains(field)) tensor[field] = entry[field];
        }
        entry["input_desc"].push_back(tensor);
    }
    return entry;
}

StCase common_part(const Json& entry, const fs::path& folder) {
    for (const char* field : {"fuzz_impl", "st_mode", "run_torch_api"}) {
        if (entry.contains(field))
            throw UsageError("'{}' is not supported; foothill test sweeps shapes and values", field);
    }
    if (!entry.contains("op") || !entry.contains("input_desc")) throw UsageError("it needs 'op' and 'input_desc'");
    StCase common{.op = entry["op"]};
    common.entry_name = entry.value("case_name", "Test_" + common.op);
    if (std::ranges::any_of(common.entry_name, [](unsigned char each) { return each == '/' || each < ' '; }))
        throw UsageError("case_name names files, so it cannot have '/' or a control character");
    const std::string expect = entry.value("expect", "success");
    if (expect != "success" && expect != "failed") throw UsageError("'expect' is success or failed, not '{}'", expect);
    common.expects_failure = expect == "failed";
    if (entry.contains("error_threshold")) {
        const Json& threshold = entry["error_threshold"];
        common.threshold = parse_threshold(threshold.is_string() ? threshold.get<std::string>() : threshold.dump());
    }
    if (const std::string golden = entry.value("calc_expect_func_file", ""); !golden.empty()) {
        // The documentation does not say what a relative path starts from.
        const bool is_here = fs::exists(golden.substr(0, golden.rfind(':')));
        common.golden = is_here ? golden : (folder / golden).string();
    }
    for (const Json& attribute : entry.value("attr", Json::array())) {
        const std::string name = attribute.at("name");
        const Json value = attribute.value("value", Json());
        if (value.is_null()) throw UsageError("attribute '{}' has no value", name);
        common.attributes.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
    }
    return common;
}

void add_cases(std::vector<StCase>& cases, const Json& given, const fs::path& folder) {
    if (!given.is_object()) throw UsageError("it is no object");
    const Json entry = given.contains("shape") && !given.contains("input_desc") ? spelt_out(given) : given;
    const StCase common = common_part(entry, folder);
    const Json outputs = entry.value("output_desc", Json::array());
    Json tensors = entry["input_desc"];
    for (const Json& output : outputs) tensors.push_back(output);
    auto number = std::ranges::count(cases, common.entry_name, &StCase::entry_name);
    for (const Choice& choice : all_choices(tensors)) {
        StCase made = common;
        for (const Json& input : entry["input_desc"]) made.inputs.push_back(tensor_in(input, choice, folder));
        for (const Json& output : outputs) made.outputs.push_back(tensor_in(output, choice, folder));
        made.name = fmt::format("{}_case_{:03}", made.entry_name, ++number);
        if (!made.inputs.empty())
            made.name +=
                fmt::format("_{}_{}", chip::name_of(made.inputs[0].format), chip::name_of(made.inputs[0].type));
        cases.push_back(std::move(made));
    }
    if (cases.size() > kMostCases) throw UsageError("the file makes more than {} cases", kMostCases);
}

}  // namespace

Threshold parse_threshold(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string& piece : split(text, "[],")) numbers.push_back(parse_real(piece).value_or(-1));
    if (numbers.size() != 2 || !std::ranges::all_of(numbers, [](double each) { return each >= 0 && each <= 1; }))
        throw UsageError("the error threshold '{}' is not two numbers from 0 to 1, such as [0.01,0.05]", text);
    return {numbers[0], numbers[1]};
}

std::vector<StCase> read_cases(const fs::path& file) {
    const Json read = read_json(file);
    std::vector<StCase> cases;
    std::size_t number = 0;
    for (const Json& entry : read.is_array() ? read : Json::array({read})) {
        ++number;
        try {
            add_cases(cases, entry, file.parent_path());
        } catch (const UsageError& error) {
            throw UsageError("{}: entry {}: {}", file.string(), number, error.what());
        } catch (const Json::exception& error) {
            const std::string_view cause = error.what();
            throw UsageError("{}: entry {}: a field is not as documented: {}", file.string(), number,
                             cause.substr(cause.find("] ") + 2));
        }
    }
    if (cases.empty()) throw UsageError("{}: there is no case", file.string());
    return cases;
}

}  // namespace foothill::msopst
