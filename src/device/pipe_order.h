// Which of a core's instructions are sure to have finished before another starts.
#pragma once

#include <array>

#include "device/instruction.h"

namespace foothill::device {

/// An instruction's place in its pipe. Ticks count from 1, so that the default is before everything.
struct Moment {
    Pipe pipe = Pipe::Scalar;
    std::uint64_t tick = 0;
};

/// A clock for each pipe, joined by flags, queues and barriers. Even one pipe's instructions overlap until something
/// separates them. The scalar unit issues all of them, so whatever it has waited for comes before all that follow.
class PipeOrder {
public:
    Moment issue(Pipe pipe) { return {pipe, ++issued_[index_of(pipe)]}; }

    /// Whether the moment is over before the pipe's next instruction starts.
    [[nodiscard]] bool precedes(Moment moment, Pipe pipe) const {
        return known_[index_of(pipe)][index_of(moment.pipe)] >= moment.tick;
    }

    /// As a flag that is set and waited for now.
    void join(Pipe from, Pipe to);

    /// What the cube waits for by itself, before one of its instructions is issued.
    void interlock(const Instruction& instruction);

    /// Follows an instruction that moves no data.
    void synchronise(const Instruction& instruction);

private:
    static constexpr std::size_t kPipes = 8;
    static constexpr std::size_t kEventIds = 8;
    using Clock = std::array<std::uint64_t, kPipes>;

    /// Pipe::All has no clock, so the highest pipe takes its number.
    static std::size_t index_of(Pipe pipe) { return static_cast<std::size_t>(pipe == Pipe::Fix ? Pipe::All : pipe); }

    const Clock& drained(Pipe pipe);
    void learn(Pipe pipe, const Clock& clock);
    Clock& flag(const Instruction& instruction);

    Clock issued_{};
    std::array<Clock, kPipes> known_{};
    /// The queues' flags, the kernel's own, and the library's. Each is set before it is read.
    std::array<Clock, 3 * kPipes * kPipes * kEventIds> flags_;
};

}  // namespace foothill::device
