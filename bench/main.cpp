// Every figure is a ratio to a reference that is timed in the same run. Usage: foothill_bench [NAME [ARGUMENT...]]
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "bench/bench.h"

namespace foothill::bench {

std::vector<double> best_times(int rounds, const std::vector<std::function<void()>>& contenders) {
    std::vector<double> best(contenders.size(), HUGE_VAL);
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            const auto start = std::chrono::steady_clock::now();
            contenders[index]();
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            best[index] = std::min(best[index], taken.count());
        }
    }
    return best;
}

void print_ratio(std::string_view name, double ours, double reference, double target) {
    fmt::print("  {:<34} {:>8.2f} ms  reference {:>8.2f} ms  ratio {:>5.2f}", name, ours * 1e3, reference * 1e3,
               ours / reference);
    if (target > 0) fmt::print("  target {:.3g}  {}", target, ours / reference <= target ? "met" : "MISSED");
    fmt::print("\n");
    std::fflush(stdout);
}

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double peak_memory(const std::function<void()>& work) {
    constexpr int kResetPeak = 5;
    std::ofstream("/proc/self/clear_refs") << kResetPeak;
    work();
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:")) return std::stod(line.substr(line.find(':') + 1)) * 1024;
    }
    throw std::runtime_error("/proc/self/status does not tell the peak memory");
}

void print_memory(std::string_view name, double bytes, double target) {
    fmt::print("  {:<34} {:>8.0f} MB  target {:.0f} MB  {}\n", name, bytes / 1e6, target / 1e6,
               bytes <= target ? "met" : "MISSED");
}

}  // namespace foothill::bench

int main(int argc, char** argv) try {
    using namespace foothill;
    const std::string_view only = argc > 1 ? argv[1] : "";
    const TemporaryFolder scratch;
    ::setenv("FOOTHILL_CACHE", (scratch.path() / "cache").c_str(), 1);
    if (only.empty() || only == "table") bench::bench_table(scratch.path() / "operators", argc > 2 ? argv[2] : "");
    if (only.empty() || only == "scaling") bench::bench_scaling(scratch.path() / "operators");
    if (only.empty() || only == "edit_loop") bench::bench_edit_loop(scratch.path() / "edit_loop");
    if (only.empty() || only == "sweep") bench::bench_sweep(scratch.path() / "sweep");
    if (only.empty() || only == "profiling") bench::bench_profiling(scratch.path() / "profiling");
    if (only.empty() || only == "calibration") bench::bench_calibration(scratch.path() / "calibration");
    if (only.empty() || only == "planning") bench::bench_planning();
    if (only.empty() || only == "fusion") bench::bench_fusion(chip::find_chip(argc > 2 ? argv[2] : "Ascend910B1"));
    // These take minutes or more, so they run only by name.
    if (only == "random_formulas") {
        const std::uint64_t first = argc > 2 ? std::stoull(argv[2]) : 1;
        return bench::bench_random_formulas(scratch.path(), first, argc > 3 ? std::stoull(argv[3]) : 300) ? 0 : 1;
    }
    if (only == "fit") bench::bench_fit(scratch.path() / "fit");
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
}
