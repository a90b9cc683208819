#include "runtime/outcome.h"

#include <cstdio>

#include "check/report.h"
#include "runtime/status.h"

namespace foothill::runtime {

void report_early(device::Launch& launch) {
    launch.announce = [](const Finding& finding) {
        check::ProcessReport::instance().add(finding, check::Entry::Stage::Early);
    };
}

void publish(const device::Outcome& outcome) {
    std::fwrite(outcome.printed.data(), 1, outcome.printed.size(), stdout);
    if (!outcome.printed.empty()) std::fflush(stdout);
    const Finding* cause = nullptr;
    for (const Finding& finding : outcome.findings) {
        if (!check::ProcessReport::instance().add(finding)) continue;
        if (finding.severity == Severity::Error && (cause == nullptr || finding.code != 0)) cause = &finding;
    }
    for (const Finding& finding : outcome.announced)
        check::ProcessReport::instance().add(finding, check::Entry::Stage::Withdrawn);
    if (outcome.code != 0 && cause != nullptr) throw ApiError(outcome.code, *cause);
}

}  // namespace foothill::runtime
