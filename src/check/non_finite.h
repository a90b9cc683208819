#pragma once

#include "check/values.h"

namespace foothill::check {

/// Notes the instruction at which a block first makes an infinity or a NaN. The host's sticky floating-point flags
/// say when to look, so finite results cost nothing.
class NonFinite {
public:
    NonFinite(device::Block& block, const Values& values);

    /// For a vector instruction that is about to run.
    void expect(const device::Instruction& instruction) {
        if (noted_ || instruction.writes.empty() || instruction.reads.empty()) return;
        const device::Region& dst = instruction.writes[0];
        result_ = dst.space == device::Space::Local ? dst.bounds() : Interval{};
        type_ = dst.type;
        opcode_ = instruction.opcode;
        site_ = instruction.site;
    }

    /// Looks at its result, before the next instruction runs.
    void settle() {
        if (!result_.empty()) look();
    }

private:
    void look();

    device::Block& block_;
    const Values& values_;
    bool noted_;
    Interval result_;
    DType type_{};
    device::Opcode opcode_{};
    device::Site site_ = nullptr;
};

}  // namespace foothill::check
