#include "support/json.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace foothill {
namespace {

constexpr int kDeepestNesting = 64;

/// The library's message, without its "[json.exception...] parse error at ...: " prefix.
std::string_view cause_of(const Json::exception& error) {
    const std::string_view message = error.what();
    const std::size_t colon = message.find(": ");
    return message.substr(colon != std::string_view::npos ? colon + 2 : message.find("] ") + 2);
}

}  // namespace

Json read_json(const fs::path& path) { return parse_json(read_file(path), path); }

Json parse_json(std::string_view bytes, const fs::path& path) {
    const std::string text = to_utf8(bytes);
    if (trim(text).empty()) throw UsageError("{}: the file is empty", path.string());
    const auto limit_depth = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth > kDeepestNesting) throw UsageError("{}: nested more than {} deep", path.string(), kDeepestNesting);
        return true;
    };
    try {
        return Json::parse(text, limit_depth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::parse_error& error) {
        const std::string_view before = std::string_view(text).substr(0, std::max<std::size_t>(error.byte, 1) - 1);
        const std::size_t line_start = before.rfind('\n') + 1;
        throw UsageError("{}:{}:{}: not valid JSON: {}", path.string(),
                         1 + std::count(before.begin(), before.end(), '\n'), 1 + before.size() - line_start,
                         cause_of(error));
    } catch (const Json::exception& error) {
        throw UsageError("{}: not valid JSON: {}", path.string(), cause_of(error));
    }
}

std::string to_text(const Json& value) { return value.dump(4, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace foothill
