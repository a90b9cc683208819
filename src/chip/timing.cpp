#include "chip/timing.h"

#include <array>

namespace foothill::chip {
namespace {

struct Bandwidths {
    std::string_view chip;
    double memory;
    double l2;
    bool measured = false;
};

// Memory: msopprof's peaks for the 910B, the guide's for the 910_93, and the boards' specifications for the 310.
// L2: the guide's 5200 GB/s for reads, in proportion to msopprof's peaks for the other 910B parts.
// A 0 is not published, and follows from the platform's bytes a cycle.
// clang-format off
constexpr std::array kBandwidths{
    Bandwidths{"Ascend910B1",    1800, 5200, true},
    Bandwidths{"Ascend910B2",    1750, 5060, true},
    Bandwidths{"Ascend910B3",    1750, 5060},
    Bandwidths{"Ascend910B4",    800,  2600, true},
    Bandwidths{"Ascend910_9372", 1800, 5200},
    Bandwidths{"Ascend910_9381", 1800, 5200},
    Bandwidths{"Ascend910_9382", 1800, 5200},
    Bandwidths{"Ascend910_9391", 1800, 5200},
    Bandwidths{"Ascend910_9392", 1800, 5200},
    Bandwidths{"Ascend310P1",    204,  0},
    Bandwidths{"Ascend310P3",    204,  0},
    Bandwidths{"Ascend310B1",    51.2, 0},
    Bandwidths{"Ascend310B4",    25.6, 0},
};
// clang-format on

Bandwidths bandwidths_of(const Chip& chip) {
    for (const Bandwidths& row : kBandwidths) {
        if (row.chip == chip.name) return row;
    }
    return {chip.name, 0, 0};
}

}  // namespace

Timing timing_of(const Chip& chip) {
    const Bandwidths published = bandwidths_of(chip);
    const double cycles_of_all_cores = chip.cube_cores * chip.clock_mhz / 1000.0;
    Timing timing;
    timing.memory_bandwidth =
        published.memory > 0 ? published.memory : chip.memory_bytes_per_cycle * cycles_of_all_cores;
    timing.l2_bandwidth = published.l2 > 0 ? published.l2 : chip.l2_bytes_per_cycle * cycles_of_all_cores;

    // A core's ports run on its clock, and their peaks are the 910B1's.
    const double clock_ratio = chip.clock_mhz / 1850.0;
    for (double* port : {&timing.ub_read_bandwidth, &timing.l1_read_bandwidth, &timing.write_bandwidth})
        *port *= clock_ratio;
    return timing;
}

bool has_measurements(const Chip& chip) { return bandwidths_of(chip).measured; }

}  // namespace foothill::chip
