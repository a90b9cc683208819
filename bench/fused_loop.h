#pragma once

#include "bench/speed/workload.h"

namespace foothill::bench {

/// These rows of any workload but Matmul, in one pass. float16 is rounded only at the end. Rows are whole cache lines.
void fused_loop(const Operands& operands, std::int64_t first_row, std::int64_t end_row, bool streaming_stores);

}  // namespace foothill::bench
