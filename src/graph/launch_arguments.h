#pragma once

#include "graph/plan.h"
#include "runtime/executor.h"

namespace foothill::graph {

/// A launch's tensors as its operator takes them, in the plan's memory at `base`, or nowhere if that is null.
runtime::Arguments arguments_of(const Plan& plan, const Launch& launch, const runtime::Operator& op,
                                std::uint8_t* base);

}  // namespace foothill::graph
