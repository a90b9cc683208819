#include "check/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "check/report_json.h"
#include "support/error.h"
#include "support/toolkit.h"

namespace foothill::check {
namespace {

constexpr const char* kVariable = "FOOTHILL_JOURNAL";

template <typename MakeRecord>
bool append(const MakeRecord& make_record) {
    static const std::optional<std::string> file = environment_variable(kVariable);
    // Opened anew and never created, so that a process which outlives the collector notices.
    const int descriptor = file ? ::open(file->c_str(), O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (descriptor < 0) return false;
    const std::string line = to_line(make_record()) + "\n";
    // One write, so that the lines of several processes do not mix.
    const bool whole = std::cmp_equal(::write(descriptor, line.data(), line.size()), line.size());
    ::close(descriptor);
    return whole;
}

void read_record(const std::string& line, Collector::News& news) {
    try {
        const Json record = Json::parse(line);
        if (record.contains("launch")) return news.launches.push_back(record["launch"]);
        news.entries.push_back({finding_from(record), record.at("suppressed"), record.at("fatal"),
                                record.value("source", ""), record.at("text")});
    } catch (const std::exception& error) {
        // It may have been an error, so the check must not pass.
        const Finding lost{.kind = FindingKind::KernelCrash,
                           .message = fmt::format("a process sent a finding that cannot be read: {}", error.what())};
        news.entries.push_back(
            {.finding = lost, .fatal = true, .text = fmt::format("foothill: error: {}\n", lost.message)});
    }
}

}  // namespace

bool send_to_collector(const Entry& entry) {
    return append([&] {
        Json record = to_json(entry);
        record.update({{"suppressed", entry.suppressed}, {"fatal", entry.fatal}, {"text", entry.text}});
        return record;
    });
}

bool send_launch_to_collector(std::string_view op) {
    return append([&] { return Json{{"launch", op}}; });
}

Collector::Collector() : file_(folder_.path() / "journal") {
    write_file(file_, "");
    stream_.open(file_);
}

std::string Collector::variable() const { return fmt::format("{}={}", kVariable, file_.string()); }

Collector::News Collector::take() {
    News news;
    stream_.clear();
    for (std::string piece; std::getline(stream_, piece);) {
        unfinished_line_ += piece;
        if (!stream_.eof()) read_record(std::exchange(unfinished_line_, {}), news);
    }
    return news;
}

}  // namespace foothill::check
