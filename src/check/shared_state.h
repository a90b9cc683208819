// What the checks of one launch's blocks have in common.
#pragma once

#include <atomic>

#include "check/access_log.h"
#include "check/core_order.h"
#include "check/origin.h"

namespace foothill::check {

/// An undefined value that was stored, and has not been overwritten.
struct Spoiled {
    const std::uint8_t* end;
    Origin origin;
    device::Site stored_at;
    std::uint32_t block;
};

struct SharedArgument {
    const device::Argument* argument = nullptr;
    /// The output that this input is updated in, or else itself.
    SharedArgument* storage = this;
    bool is_in_place = false;
    /// Whether its bytes say nothing of what has been written.
    bool is_recycled = false;
    bool starts_defined = false;

    std::mutex mutex;
    /// The runs of the blocks that have ended.
    std::vector<Run> runs;
    /// Logs have a limit, past which reads and then writes are left out.
    std::atomic<std::size_t> run_count = 0;
    std::atomic<bool> lost_writes = false;
    /// The bytes that DataCopy was asked to write and dropped.
    std::atomic<std::uint64_t> dropped_bytes = 0;

    /// Known to hold values. Blocks add their writes only when someone may need to know.
    IntervalSet defined;
    std::map<const std::uint8_t*, Spoiled> spoiled;
    std::atomic<bool> has_spoiled = false;

    /// Whether a kernel may write it.
    [[nodiscard]] bool is_writable() const {
        using Role = device::Argument::Role;
        return storage->argument->role != Role::Input && storage->argument->role != Role::Tiling;
    }
};

struct SharedState {
    explicit SharedState(const device::Launch& launch);

    /// Null for memory that is no argument.
    SharedArgument* argument_of(const device::Region& region) {
        return region.window->argument != nullptr ? &arguments[region.window->number] : nullptr;
    }

    /// A block for what is found when all have ended.
    device::Block& conclusion(std::uint32_t block);

    const device::Launch& launch;
    std::vector<SharedArgument> arguments;
    Messages messages;
    std::mutex mutex;
    /// Of the blocks that have more than one.
    std::map<std::uint32_t, std::vector<Epoch>> epochs;
    /// Some line of the kernel, for findings that have no better.
    device::Site any_site = nullptr;
    std::uint32_t any_sites_block = 0;
    std::map<std::uint32_t, device::Block> conclusions;
};

}  // namespace foothill::check
