#include "testing/trace_once.h"

#include <utility>

#include "runtime/profiling.h"
#include "runtime/settings.h"
#include "support/error.h"

namespace foothill::testing {

timing::Trace trace_once(const std::shared_ptr<const runtime::Operator>& op, Request request) {
    runtime::TraceCapture capture;
    run_once(op, std::move(request));
    if (capture.traces.empty())
        throw UsageError("{} launches no kernel for these tensors, as its outputs are empty", op->definition.name);
    return std::move(capture.traces.front());
}

profile::Profile predict_dry(const std::shared_ptr<const runtime::Operator>& op, Request request) {
    const runtime::KeptSettings kept;
    runtime::settings().dry = true;
    return profile::make_profile(trace_once(op, std::move(request)));
}

}  // namespace foothill::testing
