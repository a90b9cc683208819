#pragma once

#include <vector>

#include "check/hazards.h"

namespace foothill::check {

/// Races between the pipes of a core, over UB. It goes by address, so aliases of a buffer count.
class LocalRaces {
public:
    LocalRaces(Hazards& hazards, bool takes_shortcuts);

    void observe(const device::Instruction& instruction, device::Moment moment);

    /// The bytes around an address, within `limits`, that the scalar unit can access with no further wait.
    [[nodiscard]] Interval settled_around(const std::uint8_t* address, Interval limits, bool writes) const;

private:
    /// Bytes with one history. It ends where the next begins.
    struct Segment {
        const std::uint8_t* begin;
        Use write;
        /// By the vector unit, and by any other but the scalar one.
        std::array<Use, 2> reads;
    };

    [[nodiscard]] std::size_t find(const std::uint8_t* address) const;
    std::size_t split_at(const std::uint8_t* address);
    std::uint32_t& hint_for(const std::uint8_t* address);
    bool access_again(const device::Region& region, const Use& use, bool writes);
    void access(const device::Instruction& instruction, const device::Region& region, const Use& use, bool writes);
    void access_range(const device::Instruction& instruction, const device::Region& region, Interval range,
                      const Use& use, bool writes);
    void confirm(const Use& earlier, const device::Instruction& instruction, const device::Region& region,
                 Interval shared, Hazard hazard);

    Hazards& hazards_;
    bool takes_shortcuts_;
    /// In order, from the null address to one that only ends the last.
    std::vector<Segment> segments_;
    /// The segment that last began at an address, by a hash of that.
    std::array<std::uint32_t, 256> hints_{};
};

}  // namespace foothill::check
