#include "timing/block_recorder.h"

#include <set>

#include "timing/bank_conflicts.h"
#include "timing/recorder.h"
#include "timing/replay.h"
#include "timing/vector_costs.h"

namespace foothill::timing {
namespace {

using device::Instruction;
using device::Pipe;
using device::Region;
using device::Space;

/// Stands for all that decides a step. Two forms in one block are not expected to share 64 bits.
class Key {
public:
    template <typename... Parts>
    Key& add(Parts... parts) {
        (mix(static_cast<std::uint64_t>(parts)), ...);
        return *this;
    }
    Key& add_site(Site site) { return add(reinterpret_cast<std::uintptr_t>(site)); }

    std::uint64_t value = 0;

private:
    void mix(std::uint64_t part) {
        value = (value ^ part) * 0x9E3779B97F4A7C15 + 1;
        value ^= value >> 32;
    }
};

Unit unit_of(Pipe pipe) {
    switch (pipe) {
        case Pipe::Vector: return Unit::Vector;
        case Pipe::Cube: return Unit::Cube;
        case Pipe::Mte1: return Unit::Mte1;
        case Pipe::Mte2: return Unit::Mte2;
        case Pipe::Mte3: return Unit::Mte3;
        case Pipe::Fix: return Unit::Fix;
        default: return Unit::Scalar;
    }
}

std::uint64_t parts_of_ub(const Region& region) {
    constexpr std::uint64_t kPartBytes = 4096;
    if (region.space != Space::Local) return 0;
    const std::uint64_t first = std::min<std::uint64_t>(local_address(region) / kPartBytes, 63);
    const std::uint64_t last = std::min<std::uint64_t>((local_address(region) + region.extent - 1) / kPartBytes, 63);
    return (~0ULL << first) & (~0ULL >> (63 - last));
}

const Region* global_side(const Instruction& instruction) {
    for (const auto regions : {instruction.writes, instruction.reads}) {
        if (!regions.empty() && regions[0].space == Space::Global) return regions.data();
    }
    return nullptr;
}

/// Whether the flag hands a buffer back to the pipe that fills it.
bool leads_upstream(Unit setter, Unit waiter) {
    return (waiter == Unit::Mte2 && setter != Unit::Scalar) || (setter == Unit::Mte3 && waiter == Unit::Vector) ||
           (setter == Unit::Cube && waiter == Unit::Mte1) || (setter == Unit::Fix && waiter == Unit::Cube);
}

}  // namespace

BlockRecorder::BlockRecorder(Recorder& launch, const device::Block& block, BlockTrace& trace)
    : launch_(launch), block_(block), trace_(trace) {
    trace_.group = block.index;
}

BlockRecorder::~BlockRecorder() = default;

template <typename Describe>
std::uint32_t BlockRecorder::append(std::uint64_t key, const Describe& describe) {
    const std::uint32_t last = trace_.order.empty() ? 0 : trace_.order.back();
    std::uint32_t number = known_.empty() ? 0 : known_[last].successor;
    if (known_.empty() || known_[number].key != key) {
        const auto [entry, is_new] = numbers_.try_emplace(key, known_.size());
        number = entry->second;
        if (is_new) {
            known_.push_back({key});
            trace_.steps.push_back(describe());
        }
        known_[last].successor = number;
    }
    trace_.order.push_back(number);
    return number;
}

/// Returns the branches that are left for the next step.
std::uint64_t BlockRecorder::append_scalar_work() {
    return tally_.take([this](Site site, const ScalarWork& work) {
        append(Key().add_site(site).add(work.branches, work.elements, work.l2_reads, work.memory_reads).value,
               [&] { return Step{.site = site, .opcode = Opcode::GetValue, .scalar = work}; });
    });
}

void BlockRecorder::append_control(Action action, Unit unit, const Instruction& cause) {
    const std::uint64_t branches = append_scalar_work();
    const bool is_queue_call = cause.opcode >= Opcode::InitBuffer && cause.opcode <= Opcode::FreeTensor;
    append(Key().add_site(cause.site).add(cause.opcode, action, unit, branches).value, [&] {
        return Step{.site = cause.site,
                    .opcode = cause.opcode,
                    .action = action,
                    .unit = unit,
                    .scalar = {.branches = branches, .issues = !is_queue_call, .queue_calls = is_queue_call}};
    });
    if (action == Action::Join) in_flight_[unit] = {};
    if (action == Action::Drain) in_flight_ = {};
}

BlockRecorder::Global& BlockRecorder::global_of(const device::Window& window) {
    const device::Allocation& allocation = window.allocation;
    const std::uint8_t* begin = window.argument != nullptr ? window.argument->begin : allocation.begin;
    for (Global& global : globals_) {
        if (global.begin == begin) return global;
    }
    return globals_.emplace_back(
        Global{begin, allocation.begin + allocation.usable_bytes, launch_.addresses().shift_of(allocation)});
}

void BlockRecorder::hint_cache(const device::Window& window, bool bypasses) {
    global_of(window).bypasses_l2 = bypasses;
}

/// How often a core looks at a flag depends on the host's scheduling, so only its last look is kept.
void BlockRecorder::observe_poll(Site site, const void* address) {
    append_scalar_work();
    if (poll_.site == site && poll_.address == address && poll_.was_read && solo_ == nullptr) {
        trace_.order.resize(poll_.steps);
        trace_.operands.resize(poll_.operands);
        trace_.polls = true;
    }
    poll_ = {site, address, trace_.order.size(), trace_.operands.size()};
}

/// The waits that the device compiler puts ahead of a scalar access.
void BlockRecorder::await_writers(const Instruction& access, const Region& element) {
    const std::uint64_t parts = parts_of_ub(element);
    for (const Unit unit : {Unit::Vector, Unit::Mte2, Unit::Mte3}) {
        const std::uint64_t hazards = in_flight_[unit].written | (access.writes.empty() ? 0 : in_flight_[unit].read);
        if ((hazards & parts) != 0) append_control(Action::Join, unit, access);
    }
}

void BlockRecorder::observe_scalar(const Instruction& instruction) {
    const bool writes = !instruction.writes.empty();
    if (!writes && instruction.reads.empty()) {
        launch_.meet_data();
        return append_control(Action::Join, Unit::Vector, instruction);
    }
    const Region& region = writes ? instruction.writes[0] : instruction.reads[0];
    const std::uint64_t size = std::max<std::uint64_t>(1, bytes_of(region.type));
    const std::uint64_t elements = region.rows > 1 ? region.rows : (region.row_bytes + size - 1) / size;
    if (region.space == Space::Local) {
        if (!writes) launch_.meet_data();
        poll_.was_read |= !writes;
        if (block_.launch->auto_sync) await_writers(instruction, region);
        return tally_.access_local(instruction.site, elements);
    }

    const device::Argument* argument = region.window->argument;
    if (!writes && (argument == nullptr || argument->role != device::Argument::Role::Tiling)) launch_.meet_data();
    if (instruction.opcode == Opcode::ReadGmByPassDCache) observe_poll(instruction.site, region.base);
    if (writes) poll_ = {};
    poll_.was_read = !writes;
    if (instruction.opcode == Opcode::ReadGmByPassDCache || instruction.opcode == Opcode::WriteGmByPassDCache)
        return tally_.access_uncached(instruction.site);
    tally_.access_global(instruction.site,
                         reinterpret_cast<std::uintptr_t>(region.base) + global_of(*region.window).shift, elements,
                         region.rows > 1 ? region.row_stride : size);
}

void BlockRecorder::observe_data(const Instruction& instruction) {
    const Unit unit = unit_of(instruction.pipe);
    const Region* global = global_side(instruction);
    const bool writes = global != nullptr && global == instruction.writes.data();
    const device::Argument* argument = global != nullptr ? global->window->argument : nullptr;
    if (argument != nullptr && !writes && argument->role != device::Argument::Role::Input &&
        global->extent <= kLineBytes) {
        observe_poll(instruction.site, global->base);
    } else if (global != nullptr) {
        poll_ = {};
    }

    const std::uint64_t branches = append_scalar_work();
    const Global* known = global != nullptr ? &global_of(*global->window) : nullptr;
    const bool bypasses = known != nullptr && known->bypasses_l2;
    Key key;
    key.add_site(instruction.site).add(instruction.opcode, unit, branches, bypasses, instruction.atomic);
    for (const auto regions : {instruction.writes, instruction.reads}) {
        for (const Region& region : regions) {
            if (region.space == Space::None) continue;
            key.add(region.space == Space::Global ? 0 : local_address(region), region.rows, region.row_bytes,
                    region.row_stride, region.extent);
        }
    }
    const std::uint32_t number = append(key.value, [&] {
        InFlight& footprint = known_.back().footprint;
        for (const Region& region : instruction.reads) footprint.read |= parts_of_ub(region);
        for (const Region& region : instruction.writes) footprint.written |= parts_of_ub(region);
        Step step{.site = instruction.site, .opcode = instruction.opcode, .action = Action::Compute, .unit = unit};
        if (global != nullptr) {
            step.action = writes ? Action::Write : Action::Read;
            step.transfer = {.bursts = global->rows,
                             .bypasses_l2 = bypasses,
                             .atomic = instruction.atomic != abi::Atomic::None,
                             .burst_bytes = global->row_bytes,
                             .stride = global->row_stride};
        } else if (unit == Unit::Vector) {
            step.work = vector_work(instruction);
        }
        step.scalar = {.branches = branches, .issues = step.work.instructions};
        return step;
    });
    in_flight_[unit].read |= known_[number].footprint.read;
    in_flight_[unit].written |= known_[number].footprint.written;
    if (known != nullptr) trace_.operands.push_back(reinterpret_cast<std::uintptr_t>(global->base) + known->shift);
    if (returns_through_scalar_unit(instruction.opcode)) append_control(Action::Join, Unit::Vector, instruction);
}

void BlockRecorder::observe_flag(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const Unit setter = unit_of(setter_of(instruction.event.route));
    const Unit waiter = unit_of(waiter_of(instruction.event.route));
    const bool sets = opcode == Opcode::SetFlag || opcode == Opcode::EnQue || opcode == Opcode::FreeTensor;
    const bool of_queue = !instruction.writes.empty();
    // A queue's flags go by buffer, as their ids are whichever are free.
    const std::uint64_t identity = Key()
                                       .add(instruction.event.route, of_queue,
                                            of_queue ? local_address(instruction.writes[0]) : instruction.event.id)
                                       .value;
    const std::uint64_t branches = append_scalar_work();
    append(Key().add_site(instruction.site).add(opcode, identity, branches).value, [&] {
        const std::uint32_t flag = flags_.try_emplace(identity, flags_.size()).first->second;
        trace_.flags = flags_.size();
        return Step{.site = instruction.site,
                    .opcode = opcode,
                    .action = sets ? Action::Set : Action::Wait,
                    .unit = sets ? setter : waiter,
                    .flag = flag,
                    .waiter = waiter,
                    .awaits_only_buffer = !sets && leads_upstream(setter, waiter),
                    .buffer = of_queue ? std::optional(local_address(instruction.writes[0])) : std::nullopt,
                    .scalar = {.branches = branches, .issues = !of_queue, .queue_calls = of_queue}};
    });
    if (!sets && waiter == Unit::Scalar) in_flight_[setter] = {};
}

void BlockRecorder::observe_control(const Instruction& instruction) {
    const Unit unit = unit_of(instruction.pipe);
    if (const device::Signal* signal = instruction.signal) {
        poll_ = {};
        if (signal->arrives && instruction.pipe == Pipe::All) append_control(Action::Drain, unit, instruction);
        append_control(signal->arrives ? Action::Arrive : Action::Await, unit, instruction);
        trace_.operands.insert(trace_.operands.end(), {signal->channel, signal->round});
    } else if (instruction.opcode == Opcode::DataCacheCleanAndInvalid) {
        const auto* address = reinterpret_cast<const std::uint8_t*>(instruction.scalar);
        observe_poll(instruction.site, address);
        if (address == nullptr) tally_.invalidate(std::nullopt);
        for (const Global& global : globals_) {
            if (address >= global.begin && address < global.end) tally_.invalidate(instruction.scalar + global.shift);
        }
        tally_.access_uncached(instruction.site);
    } else if (instruction.pipe == Pipe::All || instruction.opcode == Opcode::DataSyncBarrier) {
        append_control(Action::Drain, unit, instruction);
    } else if (instruction.opcode == Opcode::PipeBarrier && unit != Unit::Scalar) {
        append_control(Action::Barrier, unit, instruction);
    } else {
        append_control(Action::Issue, Unit::Scalar, instruction);
    }
    if (instruction.opcode == Opcode::InitBuffer && instruction.writes[0].space == Space::Local) {
        const Region& buffer = instruction.writes[0];
        constexpr std::size_t kMostListed = 256;
        if (buffers_.size() < kMostListed) {
            buffers_.push_back({local_address(buffer), static_cast<std::uint32_t>(buffer.extent),
                                buffer.tensor->position, instruction.site});
        }
    }
}

void BlockRecorder::observe(const Instruction& instruction) {
    // What these do, or tell the kernel, follows from values.
    for (const Opcode opcode : {Opcode::DumpTensor, Opcode::GatherMask, Opcode::MrgSort, Opcode::MrgSort4,
                                Opcode::MrgSort_Counted, Opcode::AdjustSoftMaxRes}) {
        if (instruction.opcode == opcode) launch_.meet_data();
    }
    if (instruction.opcode == Opcode::DumpTensor) return append_control(Action::Drain, Unit::Scalar, instruction);
    if (device::moves_data(instruction.opcode))
        return instruction.pipe == Pipe::Scalar ? observe_scalar(instruction) : observe_data(instruction);
    if (instruction.event.id >= 0 && instruction.opcode != Opcode::FreeAllEvent) return observe_flag(instruction);
    observe_control(instruction);
}

device::Leeway BlockRecorder::leeway(const Instruction& access) {
    const Region& element = access.writes.empty() ? access.reads[0] : access.writes[0];
    if (element.space != Space::Global)
        return {.run_end = element.tensor->data - element.tensor->offset + element.tensor->capacity};
    const device::Argument* argument = element.window->argument;
    return {.run_end = argument != nullptr ? argument->begin + argument->bytes : nullptr};
}

std::optional<double> BlockRecorder::clock() {
    append_control(Action::Issue, Unit::Scalar, {.opcode = Opcode::GetSystemCycle, .pipe = Pipe::Scalar});
    if (solo_ == nullptr) solo_ = std::make_unique<SoloReplay>(launch_.outline(), trace_);
    return solo_->catch_up();
}

/// A line that always waits for the same flag has a single buffer.
void BlockRecorder::mark_only_buffers() {
    std::map<Site, std::set<std::uint32_t>> flags_of_site;
    for (const Step& step : trace_.steps) {
        if (step.awaits_only_buffer) flags_of_site[step.site].insert(step.flag);
    }
    for (Step& step : trace_.steps) {
        if (!step.awaits_only_buffer) continue;
        step.awaits_only_buffer = flags_of_site[step.site].size() == 1;
        for (LocalBuffer& buffer : buffers_) {
            if (buffer.address != step.buffer) continue;
            const auto is_sibling = [&](const LocalBuffer& other) { return other.site == buffer.site; };
            step.awaits_only_buffer = buffer.is_only_buffer = std::ranges::count_if(buffers_, is_sibling) == 1;
        }
    }
}

void BlockRecorder::finish(const device::Registers& /*registers*/) {
    append_control(Action::Drain, Unit::Scalar, {.opcode = Opcode::PipeBarrier, .pipe = Pipe::All});
    mark_only_buffers();
    trace_.steps.shrink_to_fit();
    launch_.note_buffers(block_.index, std::move(buffers_));
}

}  // namespace foothill::timing
