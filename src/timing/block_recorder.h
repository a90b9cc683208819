#pragma once

#include <unordered_map>

#include "device/observer.h"
#include "timing/addresses.h"
#include "timing/scalar_tally.h"

namespace foothill::timing {

class Recorder;
class SoloReplay;

/// Turns one block's instructions into its trace.
class BlockRecorder : public device::BlockObserver {
public:
    BlockRecorder(Recorder& launch, const device::Block& block, BlockTrace& trace);
    ~BlockRecorder() override;

    void observe(const device::Instruction& instruction) override;
    device::Leeway leeway(const device::Instruction& access) override;
    void pass(Site code) override { tally_.pass(code); }
    void hint_cache(const device::Window& window, bool bypasses) override;
    std::optional<double> clock() override;
    void finish(const device::Registers& registers) override;

private:
    /// What is known of an allocation that the block uses.
    struct Global {
        const std::uint8_t* begin;
        const std::uint8_t* end;
        std::uint64_t shift;
        bool bypasses_l2 = false;
    };

    /// UB in 64 parts, as bits: what a unit has used since the scalar unit last waited for it.
    struct InFlight {
        std::uint64_t read = 0;
        std::uint64_t written = 0;
    };

    /// What the recorder keeps for each step.
    struct Known {
        std::uint64_t key;
        /// The step that followed it last time, which most likely does again.
        std::uint32_t successor = 0;
        InFlight footprint;
    };

    /// Where the last look at a flag in global memory began.
    struct Poll {
        Site site = nullptr;
        const void* address = nullptr;
        std::size_t steps = 0;
        std::size_t operands = 0;
        bool was_read = false;
    };

    template <typename Describe>
    std::uint32_t append(std::uint64_t key, const Describe& describe);
    void append_control(Action action, Unit unit, const device::Instruction& cause);
    std::uint64_t append_scalar_work();

    void observe_scalar(const device::Instruction& instruction);
    void observe_data(const device::Instruction& instruction);
    void observe_flag(const device::Instruction& instruction);
    void observe_control(const device::Instruction& instruction);
    void observe_poll(Site site, const void* address);
    void await_writers(const device::Instruction& access, const device::Region& element);
    Global& global_of(const device::Window& window);
    void mark_only_buffers();

    Recorder& launch_;
    const device::Block& block_;
    BlockTrace& trace_;
    ScalarTally tally_;
    std::vector<Known> known_;
    std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
    std::unordered_map<std::uint64_t, std::uint32_t> flags_;
    std::vector<Global> globals_;
    std::vector<LocalBuffer> buffers_;
    PerUnit<InFlight> in_flight_{};
    Poll poll_;
    std::unique_ptr<SoloReplay> solo_;
};

}  // namespace foothill::timing
