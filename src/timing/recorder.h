#pragma once

#include <atomic>

#include "device/observer.h"
#include "timing/addresses.h"
#include "timing/trace.h"

namespace foothill::timing {

/// The observer that makes a launch's trace.
class Recorder : public device::Observer {
public:
    Recorder(const device::Launch& launch, Addresses& addresses);

    std::unique_ptr<device::BlockObserver> watch(device::Block& block) override;
    [[nodiscard]] bool wants_scalar_access() const override { return true; }

    /// Ends the launch when a core first depends on data. A dry run that gets through then did as a real one would.
    bool stops_at_data = false;
    [[nodiscard]] bool has_met_data() const { return met_data_; }

    /// Once the launch has ended well.
    Trace take();

    // For its blocks' recorders.

    [[nodiscard]] Addresses& addresses() const { return addresses_; }
    /// The trace, but for its blocks.
    [[nodiscard]] const Trace& outline() const { return trace_; }
    void meet_data();
    void note_buffers(std::uint32_t index, std::vector<LocalBuffer> buffers);

private:
    Addresses& addresses_;
    std::mutex mutex_;
    std::atomic<bool> met_data_{false};
    Trace trace_;
    std::map<std::uint32_t, BlockTrace> blocks_;
    std::uint32_t block_with_buffers_ = UINT32_MAX;
};

}  // namespace foothill::timing
