// How time and memory go with the threads, the size and the level.
#include <fmt/core.h>

#include "bench/bench.h"
#include "bench/speed/installed_operator.h"
#include "runtime/settings.h"

namespace foothill::bench {
namespace {

constexpr std::int64_t kScalingTile = 1024;

void compare_threads(const fs::path& scratch) {
    const InstalledOperator op(scratch, "MatmulCustom");
    const Operands operands(Workload::Matmul, DType::Float, 2048, 2048);
    operands.fill();
    const auto all = runtime::settings().threads;
    const auto on = [&](unsigned threads) -> std::function<void()> {
        return [&, threads] {
            runtime::settings().threads = threads;
            op.call(operands, check::Level::Fast);
        };
    };
    const std::vector<double> times = best_times(9, {on(2), on(1)});
    runtime::settings().threads = all;
    print_ratio("Matmul, two threads beside one", times[0], times[1], 1 / 1.8);
}

void compare_sizes(const InstalledOperator& op, check::Level level, std::string_view name) {
    const Operands small(Workload::SquareDiff, DType::Half, kElements / kScalingTile, kScalingTile);
    const Operands large(Workload::SquareDiff, DType::Half, 10 * kElements / kScalingTile, kScalingTile);
    small.fill();
    large.fill();
    const std::vector<double> times = best_times(5, {[&] { op.call(large, level); }, [&] { op.call(small, level); }});
    print_ratio(fmt::format("{}, ten times the size", name), times[0], times[1], 0);
    const double peak = peak_memory([&] { op.call(large, level); });
    large.verify();
    print_memory(fmt::format("{}, beyond the tensors", name), peak - small.bytes() - large.bytes(), 100e6);
}

}  // namespace

void bench_scaling(const fs::path& scratch) {
    fmt::print("Threads and sizes. The sizes are of SquareDiff in float16, from 2^25 elements.\n");
    compare_threads(scratch);
    const InstalledOperator op(scratch, "SquareDiff");
    compare_sizes(op, check::Level::Fast, "fast");
    compare_sizes(op, check::Level::Full, "full");

    runtime::settings().dry = true;
    const double dry_peak = peak_memory([&] {
        op.call(Operands(Workload::SquareDiff, DType::Float, std::int64_t{1} << 16, 8192), check::Level::Full);
    });
    runtime::settings().dry = false;
    print_memory("a dry run of 6 GiB", dry_peak, 200e6);
}

}  // namespace foothill::bench
