// TPipe: handing out UB from address 0 upwards, as the device's library does.
#include "device/buffers.h"

#include <fmt/core.h>

#include <utility>

namespace foothill::device {
namespace {

std::vector<RelatedSite> list_buffers(const abi::Allocator& allocator) {
    std::vector<RelatedSite> calls;
    for (std::uint32_t first = 0, next = 0; first < allocator.buffer_count; first = next) {
        const abi::Buffer& buffer = allocator.buffers[first];
        while (next < allocator.buffer_count && allocator.buffers[next].made_at == buffer.made_at &&
               allocator.buffers[next].bytes == buffer.bytes) {
            ++next;
        }
        calls.push_back({fmt::format("{} x {} bytes were taken here", next - first, buffer.bytes), buffer.made_at});
    }
    return calls;
}

abi::Gate* gate_for(Core& core, std::optional<std::size_t> buffer = std::nullopt) {
    if (!core.scalar_access_is_observed()) return nullptr;
    return buffer ? core.gates.of_buffer(*buffer) : core.gates.of_other_ub();
}

/// A device carries on, so these are faults only of the pattern that hangs once the buffers run out.
void report_leaks(Core& core, const abi::Allocator& allocator) {
    for (const abi::Buffer& buffer : std::span(allocator.buffers, allocator.buffer_count)) {
        const bool queued = buffer.state == abi::BufferState::Queued;
        if (!queued && buffer.state != abi::BufferState::Held) continue;
        core.block.report(
            FindingKind::QueueBufferLeak, queued ? Severity::Warning : Severity::Note, buffer.touched_at, [&] {
                return fmt::format("a buffer of the {} queue is {}", name_of(buffer.position),
                                   queued ? "queued here and never dequeued" : "taken here and never freed");
            });
    }
}

abi::Buffer* allocate(Core& core, abi::Allocator& allocator, abi::Position position, abi::BufferState state,
                      std::uint8_t count, std::uint32_t requested_bytes) {
    const std::uint64_t bytes = round_up(requested_bytes, kBlockBytes);
    const std::uint64_t total = allocator.used_bytes + count * bytes;
    if (allocator.is_pool && total > allocator.end) {
        core.fail(Failure::Exception, FindingKind::UbCapacityExceeded,
                  fmt::format("InitBuffer takes {} x {} bytes, which makes {} in all, but the TBufPool has {}", count,
                              bytes, total - allocator.start, allocator.end - allocator.start),
                  list_buffers(allocator));
    }
    if (total > core.ub_bytes()) {
        core.fail(Failure::Exception, FindingKind::UbCapacityExceeded,
                  fmt::format("InitBuffer takes {} x {} bytes, which makes {} in all, but the UB of {} has {}", count,
                              bytes, total, core.chip().name, core.ub_bytes()),
                  list_buffers(allocator));
    }
    if (allocator.buffer_count + count > allocator.most_buffers) {
        core.fail(
            Failure::Timeout, FindingKind::TooManyQueueBuffers,
            fmt::format("InitBuffer brings the number of buffers to {}; {} may have {}", allocator.buffer_count + count,
                        allocator.is_pool ? "this TBufPool" : "a kernel", allocator.most_buffers));
    }

    abi::Buffer* first = allocator.buffers + allocator.buffer_count;
    for (abi::Buffer* buffer = first; buffer < first + count; ++buffer) {
        *buffer = {.data = core.ub() + allocator.used_bytes,
                   .made_at = core.site(),
                   .touched_at = core.site(),
                   .bytes = static_cast<std::uint32_t>(bytes),
                   .direct_bytes = core.scalar_access_is_observed() ? 0 : static_cast<std::uint32_t>(bytes),
                   .position = position,
                   .state = state,
                   .fresh_bytes = static_cast<std::uint32_t>(bytes),
                   .gate = gate_for(core, allocator.buffer_count + (buffer - first))};
        allocator.used_bytes += buffer->bytes;
        if (core.observed()) show_buffer(core, Opcode::InitBuffer, Pipe::Scalar, *buffer);
    }
    allocator.buffer_count += count;
    core.use_ub(total);
    return first;
}

/// A pipe that starts or ends first waits for all that is in flight.
void drain_events(Core& core) {
    core.registers.events.release_all(core.chip().family->event_ids);
    core.issue({.opcode = Opcode::PipeBarrier, .pipe = Pipe::All, .site = core.site()});
}

void empty(Core& core, abi::Allocator& allocator) {
    allocator.used_bytes = allocator.buffer_count = 0;
    allocator.end = core.ub_bytes();
    allocator.most_buffers = abi::kMostBuffers;
    drain_events(core);
}

}  // namespace

abi::LocalRef unallocated_ub(const Core& core) {
    const std::uint32_t used = core.registers.allocator != nullptr ? core.registers.allocator->used_bytes : 0;
    const std::uint32_t bytes = core.ub_bytes() - used;
    return {.data = core.ub() + used,
            .bytes = bytes,
            .direct_bytes = core.scalar_access_is_observed() ? 0 : bytes,
            .capacity = bytes};
}

abi::LocalRef ub_from(Core& core, std::uint64_t address) {
    constexpr std::uint64_t kAddressBits = 20;
    const auto offset = static_cast<std::int32_t>(address % (std::uint64_t{1} << kAddressBits));
    core.use_ub(core.ub_bytes());
    return {.data = core.ub() + offset, .offset = offset, .capacity = core.ub_bytes()};
}

void show_buffer(Core& core, Opcode opcode, Pipe pipe, abi::Buffer& buffer, Event event) {
    const abi::LocalRef tensor = tensor_over(buffer);
    PlainStep& step = core.plain_steps.of_queue;
    Region& region = step.row(0, Space::Local, DType::UInt8, buffer.data, buffer.bytes);
    region.tensor = &tensor;
    step.instruction.event = event;
    core.show(step.as(opcode, pipe, core.site(), region, {}));
}

}  // namespace foothill::device

namespace foothill::abi {

using device::Core;

void open_pipe(Allocator& allocator, void* pipe) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    core.registers.pipe = pipe;
    core.registers.allocator = &allocator;
    device::empty(core, allocator);
}

void reset_pipe(Allocator& allocator) { device::empty(Core::enter(FOOTHILL_CALLER), allocator); }

void close_pipe(void* pipe, bool with_barrier) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    if (core.registers.pipe != pipe) return;
    if (core.observed()) device::report_leaks(core, *core.registers.allocator);
    core.registers.pipe = nullptr;
    core.registers.allocator = nullptr;
    if (with_barrier) device::drain_events(core);
}

void* current_pipe() { return Core::running().registers.pipe; }

void init_pool(Allocator& parent, Allocator& pool, std::uint32_t bytes, std::uint16_t most_buffers,
               const Allocator* shared) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    const std::uint32_t start = shared != nullptr ? shared->start : parent.used_bytes;
    const std::uint32_t room = (shared != nullptr ? shared->end : parent.end) - start;
    const std::uint64_t rounded = device::round_up(bytes, kBlockBytes);
    if (rounded > room) {
        core.fail(device::Failure::Exception, FindingKind::UbCapacityExceeded,
                  fmt::format("InitBufPool takes {} bytes, but {} {}", rounded,
                              shared != nullptr ? "the pool that it shares has" : "the bytes left are", room),
                  device::list_buffers(parent));
    }
    pool.start = pool.used_bytes = start;
    pool.end = start + static_cast<std::uint32_t>(rounded);
    pool.buffer_count = 0;
    pool.most_buffers = std::min<std::uint16_t>(most_buffers, kMostBuffers);
    pool.is_pool = true;
    if (shared == nullptr) parent.used_bytes = pool.end;
}

void reset_pool(Allocator& pool) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    for (Buffer* buffer = pool.buffers; buffer < pool.buffers + pool.buffer_count; ++buffer) {
        core.registers.events.taken(buffer->event_route) &= ~std::exchange(buffer->event_bit, 0);
    }
    pool.used_bytes = pool.start;
    pool.buffer_count = 0;
    core.issue({.opcode = Opcode::PipeBarrier, .pipe = Pipe::All, .site = core.site()});
}

void init_queue(Allocator& allocator, Queue& queue, std::uint8_t count, std::uint32_t bytes) {
    queue.buffers =
        device::allocate(Core::enter(FOOTHILL_CALLER), allocator, queue.position, BufferState::Free, count, bytes);
    queue.buffer_count = count;
    queue.next_buffer = queue.head = queue.length = 0;
}

Buffer& init_buffer(Allocator& allocator, Position position, std::uint32_t bytes) {
    return *device::allocate(Core::enter(FOOTHILL_CALLER), allocator, position, BufferState::Plain, 1, bytes);
}

LocalRef stack_buffer() {
    Core& core = Core::enter(FOOTHILL_CALLER);
    core.use_ub(core.ub_bytes());
    LocalRef rest = unallocated_ub(core);
    rest.gate = device::gate_for(core);
    return rest;
}

LocalRef tensor_at(std::uint64_t address) { return device::ub_from(Core::enter(FOOTHILL_CALLER), address); }

LocalRef fixed_tensor(Position position, std::uint32_t address, std::uint32_t bytes) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    if (position < Position::VecIn || position > Position::VecCalc) {
        core.fail(device::Failure::Exception, FindingKind::ApiUnsupportedOnChip,
                  fmt::format("Foothill does not support a LocalTensor at position {}", device::name_of(position)));
    }
    const std::uint64_t end = address + device::round_up(bytes, kBlockBytes);
    if (end > core.ub_bytes()) {
        core.fail(device::Failure::Exception, FindingKind::UbCapacityExceeded,
                  fmt::format("the LocalTensor ends at address {}, but the UB of {} has {} bytes", end,
                              core.chip().name, core.ub_bytes()));
    }
    core.use_ub(end);
    return {.data = core.ub() + address,
            .bytes = bytes,
            .direct_bytes = core.scalar_access_is_observed() ? 0 : bytes,
            .capacity = static_cast<std::uint32_t>(end - address),
            .position = position,
            .gate = device::gate_for(core)};
}

}  // namespace foothill::abi
