#include "device/pipe_order.h"

namespace foothill::device {

[[gnu::always_inline]] inline const PipeOrder::Clock& PipeOrder::drained(Pipe pipe) {
    Clock& clock = known_[index_of(pipe)];
    clock[index_of(pipe)] = issued_[index_of(pipe)];
    return clock;
}

[[gnu::always_inline]] inline void PipeOrder::learn(Pipe pipe, const Clock& clock) {
    const auto merge_into = [&](Clock& known) {
#pragma GCC unroll 8
        for (std::size_t other = 0; other < kPipes; ++other) known[other] = std::max(known[other], clock[other]);
    };
    if (pipe != Pipe::Scalar) return merge_into(known_[index_of(pipe)]);
    for (Clock& known : known_) merge_into(known);
}

[[gnu::always_inline]] inline PipeOrder::Clock& PipeOrder::flag(const Instruction& instruction) {
    const bool own = instruction.opcode == Opcode::SetFlag || instruction.opcode == Opcode::WaitFlag;
    const std::size_t id = static_cast<std::uint8_t>(instruction.event.id);
    const abi::Route route = instruction.event.route;
    const std::size_t pair = index_of(setter_of(route)) * kPipes + index_of(waiter_of(route));
    return flags_[(((own ? 1 : 0) + id / kEventIds) * kPipes * kPipes + pair) * kEventIds + id % kEventIds];
}

void PipeOrder::join(Pipe from, Pipe to) { learn(to, drained(from)); }

void PipeOrder::interlock(const Instruction& instruction) {
    // Per the documentation, only a result of fewer fractals than this needs a barrier before it is added to.
    constexpr std::uint32_t kFractalsInFlight = 10;
    const bool multiplies = instruction.opcode == Opcode::Mmad;
    if (instruction.unit_flag != 0) join(multiplies ? Pipe::Fix : Pipe::Cube, instruction.pipe);
    if (multiplies && (instruction.product.m / 16) * (instruction.product.n / 16) >= kFractalsInFlight)
        join(Pipe::Cube, Pipe::Cube);
}

void PipeOrder::synchronise(const Instruction& instruction) {
    const bool has_flag = instruction.event.id >= 0;
    switch (instruction.opcode) {
        case Opcode::SetFlag:
        case Opcode::EnQue:
        case Opcode::FreeTensor:
            drained(instruction.pipe);
            if (has_flag) flag(instruction) = known_[index_of(instruction.pipe)];
            break;
        case Opcode::WaitFlag:
        case Opcode::DeQue:
        case Opcode::AllocTensor:
        case Opcode::FreeAllEvent:
            if (has_flag) learn(instruction.pipe, flag(instruction));
            break;
        default:
            if (instruction.pipe == Pipe::All) {
                known_.fill(issued_);
            } else if (instruction.opcode == Opcode::PipeBarrier || instruction.signal != nullptr) {
                drained(instruction.pipe);
            }
    }
}

}  // namespace foothill::device
