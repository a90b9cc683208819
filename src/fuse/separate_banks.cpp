// UB's bank groups repeat every 512 bytes and a repeat covers 256, so two tiles either always meet or never do. Each
// tile has one of two places, which makes this a colouring with two colours.
#include <algorithm>

#include "fuse/passes.h"

namespace foothill::fuse {
namespace {

/// For each register, what it costs to be shifted as each other one is.
using Rivals = std::map<RegisterId, std::map<RegisterId, int>>;

/// Two reads always collide in a group. A read and a write can only within the same third of UB, so they break ties.
constexpr int kTwoReads = 64;
constexpr int kReadAndWrite = 1;

Rivals rivals_in(Program& program) {
    Rivals rivals;
    const auto oppose = [&](RegisterId first, RegisterId second, int cost) {
        const Register& one = program.registers[first];
        const Register& other = program.registers[second];
        const bool move_together =
            one.level == Level::Element && other.level == Level::Element && bits_of(one.type) == bits_of(other.type);
        if (first == second || !move_together) return;
        rivals[first][second] += cost;
        rivals[second][first] += cost;
    };
    program.for_each_routine([&](const std::string& /*name*/, const Code& code) {
        for (const Instruction& instruction : code) {
            const std::vector<RegisterId>& sources = instruction.sources;
            for (std::size_t index = 0; index < sources.size(); ++index) {
                oppose(sources[index], instruction.result, kReadAndWrite);
                for (std::size_t other = 0; other < index; ++other) oppose(sources[index], sources[other], kTwoReads);
            }
        }
    });
    return rivals;
}

}  // namespace

void separate_banks(Program& program) {
    const Rivals rivals = rivals_in(program);
    std::set<RegisterId> placed;
    // What is saved by moving the register to its other place, going by the rivals that have theirs.
    const auto gain_of = [&](RegisterId id) {
        int gain = 0;
        for (const auto& [rival, cost] : rivals.at(id)) {
            if (placed.contains(rival))
                gain += program.registers[rival].is_shifted == program.registers[id].is_shifted ? cost : -cost;
        }
        return gain;
    };
    // Following the strongest rivalry first finds a perfect colouring where there is one.
    std::set<std::pair<int, RegisterId>> waiting;
    for (const auto& [id, others] : rivals) waiting.emplace(0, id);
    while (!waiting.empty()) {
        const RegisterId id = waiting.extract(waiting.begin()).value().second;
        if (placed.contains(id)) continue;
        program.registers[id].is_shifted = gain_of(id) > 0;
        placed.insert(id);
        for (const auto& [rival, cost] : rivals.at(id)) waiting.emplace(-cost, rival);
    }
    for (bool improved = true; improved;) {
        improved = false;
        for (const auto& [id, others] : rivals) {
            if (gain_of(id) <= 0) continue;
            program.registers[id].is_shifted = !program.registers[id].is_shifted;
            improved = true;
        }
    }
}

}  // namespace foothill::fuse
