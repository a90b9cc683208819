// What level full costs beside level fast, in time and memory, and the memory of a dry run.
#include <fmt/core.h>

#include "bench/bench.h"
#include "bench/square_diff.h"
#include "chip/type_names.h"
#include "runtime/settings.h"

namespace foothill::bench {
namespace {

struct Row {
    const char* op;
    DType type;
    std::int64_t tile;
    double target;
};

constexpr Row kRows[] = {
    {"SquareDiff", DType::Float, 1024, 2.5}, {"SquareDiff", DType::Float, 8192, 2.5},
    {"SquareDiff", DType::Half, 1024, 2.5},  {"SquareDiff", DType::Half, 8192, 2.5},
    {"LocalScalars", DType::Float, 1024, 5}, {"GlobalScalars", DType::Float, 1024, 5},
    {"RawPointers", DType::Float, 1024, 0},
};

}  // namespace

void bench_checking(const fs::path& scratch) {
    fmt::print("(x+y)*(x-y) at level full, on 2^25 elements. The reference is the same call at level fast.\n");
    double shadow = 0;
    double tensors = 0;
    for (const Row& row : kRows) {
        const InstalledOperator op(scratch, row.op);
        const Operands operands(row.type);
        operands.fill();
        const auto at = [&](check::Level level) -> std::function<void()> {
            return [&, level] {
                runtime::settings().level = level;
                op.call(operands, row.tile);
            };
        };
        const std::vector contenders{at(check::Level::Full), at(check::Level::Fast)};
        const double fast_peak = peak_memory(contenders[1]);
        operands.verify();
        const double extra = peak_memory(contenders[0]) - fast_peak;
        operands.verify();
        if (tensors == 0 || extra / operands.bytes() > shadow / tensors) {
            shadow = extra;
            tensors = operands.bytes();
        }
        const std::vector<double> times = best_times(15, contenders);
        print_ratio(fmt::format("{}, {}, tile {}", row.op, chip::name_of(row.type), row.tile), times[0], times[1],
                    row.target);
    }
    print_memory("beyond level fast, at most", shadow, tensors / 4);

    runtime::settings().dry = true;
    const double dry_peak = peak_memory(
        [&] { InstalledOperator(scratch, "SquareDiff").call(Operands(DType::Float, {std::int64_t{1} << 29}), 8192); });
    runtime::settings().dry = false;
    print_memory("a dry run of 6 GiB", dry_peak, 200e6);
}

}  // namespace foothill::bench
