#pragma once

#include "check/leftovers.h"
#include "check/local_races.h"
#include "check/non_finite.h"
#include "device/observer.h"

namespace foothill::check {

/// Hands each of a block's instructions to the checks that it concerns.
class BlockChecker : public device::BlockObserver {
public:
    BlockChecker(SharedState& shared, device::Block& block) : shared_(shared), block_(block) {}

    void observe(const device::Instruction& instruction) override;
    void observe_buffer(device::Opcode opcode, device::Pipe pipe, device::Event event, device::Site site,
                        abi::Buffer& buffer) override;
    void observe_plain(const device::PlainCall& call) override;
    device::Leeway leeway(const device::Instruction& access) override;
    void finish(const device::Registers& registers) override;

private:
    bool is_unremarkable(const device::PlainCall& call);
    void observe_control(const device::Instruction& instruction);
    void observe_region(const device::Instruction& instruction, const device::Region& region, bool writes,
                        device::Moment moment);
    void observe_vector(const device::Instruction& instruction);
    void note_dependence_on_data(const device::Instruction& instruction);

    SharedState& shared_;
    device::Block& block_;
    Hazards hazards_{block_};
    LocalRaces local_races_{hazards_};
    GlobalTraffic traffic_{shared_, block_, hazards_};
    GlobalValues global_values_{shared_, traffic_};
    Values values_{block_, global_values_};
    NonFinite non_finite_{block_, values_};
    Leftovers leftovers_{block_};
    device::Site last_site_ = nullptr;
    bool has_noted_dependence_ = !block_.launch->dry;
};

}  // namespace foothill::check
