// The seam between the device and whatever watches it. An observer changes no result.
#pragma once

#include <memory>

#include "device/block.h"
#include "device/instruction.h"

namespace foothill::device {

struct Registers;

/// What an observer need not see around a scalar access, up to the next instruction of another kind.
struct Leeway {
    /// Further accesses of that kind, read or write, that it never sees.
    Interval unseen;
    /// If set, evenly spaced accesses below this address may reach it later, as one run.
    const std::uint8_t* run_end = nullptr;
    /// Whether this outlasts other instructions too.
    bool lasting = false;
};

/// A step in a buffer's life: InitBuffer, or a call of its queue.
struct BufferStep {
    Opcode opcode;
    Pipe pipe;
    Event event;
    Site site;
    abi::Buffer* buffer;
};

/// Follows one block. It is called by one thread at a time, in program order.
class BlockObserver {
public:
    virtual ~BlockObserver() = default;

    /// The instruction, and the tensors and windows that it points to, last only for the call.
    virtual void observe(const Instruction& instruction) = 0;

    /// Observes the step as an instruction. There are many of these, so an observer may have a quicker way.
    virtual void observe_buffer(const BufferStep& step) {
        const abi::LocalRef tensor = tensor_over(*step.buffer);
        const Region region = local_bytes(tensor, DType::UInt8, tensor.bytes);
        observe({.opcode = step.opcode, .pipe = step.pipe, .event = step.event, .site = step.site, .writes = only(region)});
    }

    /// Asked after it has observed a single element's access.
    virtual Leeway leeway(const Instruction& /*access*/) { return {}; }

    /// The kernel enters a stretch of code without branches. Only its counted build says so.
    virtual void pass(Site /*code*/) {}

    /// SetL2CacheHint, for a tensor in this window.
    virtual void hint_cache(const Window& /*window*/, bool /*bypasses*/) {}

    /// The nanoseconds since the launch began, if it keeps the device's time.
    virtual std::optional<double> clock() { return std::nullopt; }

    /// The kernel has returned.
    virtual void finish(const Registers& /*registers*/) {}
};

/// Follows one launch.
class Observer {
public:
    virtual ~Observer() = default;

    /// Called as each block starts, from several threads at once. Findings go to the block.
    virtual std::unique_ptr<BlockObserver> watch(Block& block) = 0;

    /// Every block has ended well. Returns what it has to say of them together.
    virtual std::vector<Block> conclude() { return {}; }

    /// GetValue and SetValue within bounds are inline and unseen, unless an observer asks for them here.
    [[nodiscard]] virtual bool wants_scalar_access() const { return false; }
};

}  // namespace foothill::device
