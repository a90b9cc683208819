#include <fmt/core.h>

#include "check/checks.h"

namespace foothill::check {

void report_approximation(device::Block& block, const device::Instruction& instruction) {
    using device::Opcode;
    block.report(FindingKind::PrecisionLoss, Severity::Warning, instruction.site, [&] {
        return fmt::format("{} is exact here, but per the documentation about 2e-3 off on the device; {} is precise",
                           device::name_of(instruction.opcode),
                           instruction.opcode == Opcode::Rsqrt ? "Sqrt with Div" : "Div");
    });
}

}  // namespace foothill::check
