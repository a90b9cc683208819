// TQue. EnQue sets an event that DeQue waits for, and FreeTensor sets one that the next AllocTensor waits for.
#include <fmt/core.h>

#include <bit>
#include <utility>

#include "device/core.h"

namespace foothill::abi {
namespace {

using device::BufferStep;
using device::Core;
using device::Event;
using device::Failure;

// Several of these calls come with every tile, so all that is rare lies in functions of its own.

Event event_of(Route route, std::uint8_t bit) { return {route, static_cast<std::int8_t>(std::bit_width(bit) - 1)}; }

[[gnu::noinline]] Buffer& show_taking(Core& core, Opcode opcode, Buffer& buffer, std::uint8_t event_bit) {
    const Route route = buffer.event_route;
    core.show(BufferStep{opcode, waiter_of(route), event_of(route, event_bit), core.site(), &buffer});
    return buffer;
}

[[gnu::noinline]] bool show_handing(Core& core, Opcode opcode, Buffer& buffer) {
    const Route route = buffer.event_route;
    core.show(BufferStep{opcode, setter_of(route), event_of(route, buffer.event_bit), core.site(), &buffer});
    return true;
}

[[gnu::always_inline]] inline std::uint8_t release_event(Core& core, Buffer& buffer) {
    const Route route = buffer.event_route;
    const std::uint8_t bit = std::exchange(buffer.event_bit, 0);
    core.registers.events.taken(route) &= ~bit;
    return bit;
}

/// For a buffer that has no event. It gets the route's lowest free one.
[[gnu::always_inline]] inline bool set_event(Core& core, Opcode opcode, Buffer& buffer, Route route) {
    if (setter_of(route) != waiter_of(route)) [[likely]] {
        std::uint8_t& taken = core.registers.events.taken(route);
        const std::uint8_t before = taken;
        taken = before | (before + 1);
        buffer.event_bit = ~before & (before + 1);
    }
    buffer.event_route = route;
    return !core.observed() || show_handing(core, opcode, buffer);
}

/// Kernels that free too many buffers at their very end are known to finish on the device.
[[gnu::noinline]] bool set_scarce_event(Core& core, Opcode opcode, Buffer& buffer, Route route) {
    release_event(core, buffer);
    if (setter_of(route) != waiter_of(route) && core.registers.events.taken(route) == device::Events::kAllTaken) {
        if (opcode != Opcode::FreeTensor) core.fail_for_want_of_events(route);
        core.block.report(FindingKind::TooManyQueueBuffers, Severity::Warning, core.site(), [&] {
            return fmt::format(
                "FreeTensor finds all {} {}_{} events taken by other free buffers, so this one has none to guard its "
                "next use",
                core.chip().family->event_ids, device::name_of(setter_of(route)), device::name_of(waiter_of(route)));
        });
    }
    return set_event(core, opcode, buffer, route);
}

[[gnu::always_inline]] inline void change_state(Buffer& buffer, BufferState state, Site site) {
    if (buffer.state != BufferState::Plain) buffer.state = state;
    buffer.touched_at = site;
}

[[gnu::always_inline]] inline bool hand_over(Core& core, Opcode opcode, Buffer& buffer, Route route) {
    if (buffer.event_bit != 0 || core.registers.events.taken(route) == device::Events::kAllTaken) [[unlikely]]
        return set_scarce_event(core, opcode, buffer, route);
    return set_event(core, opcode, buffer, route);
}

[[gnu::always_inline]] inline Buffer& take_over(Core& core, Opcode opcode, Buffer& buffer, Site site) {
    change_state(buffer, BufferState::Held, site);
    const std::uint8_t bit = release_event(core, buffer);
    return core.observed() ? show_taking(core, opcode, buffer, bit) : buffer;
}

[[noreturn, gnu::noinline]] void fail_without_buffers(Core& core, std::string_view call) {
    core.fail(Failure::Timeout, FindingKind::DequeueEmpty,
              fmt::format("{} is called on a queue that InitBuffer has given no buffers", call));
}

[[noreturn, gnu::noinline]] void fail_with_all_buffers_taken(Core& core, const Queue& queue) {
    if (queue.buffer_count == 0) fail_without_buffers(core, "AllocTensor");
    std::vector<device::RelatedSite> holders;
    for (unsigned index = 0; index < queue.buffer_count; ++index) {
        const Buffer& buffer = queue.buffers[index];
        const bool queued = buffer.state == BufferState::Queued;
        holders.push_back({fmt::format("buffer {} was {}", index,
                                       queued ? "queued here, and never dequeued" : "taken here, and never freed"),
                           buffer.touched_at});
    }
    core.fail(Failure::Timeout, FindingKind::QueueBufferLeak,
              fmt::format("AllocTensor waits for ever: the {} queue has {} buffer(s), and none is free",
                          device::name_of(queue.position), queue.buffer_count),
              std::move(holders));
}

[[noreturn, gnu::noinline]] void fail_with_unusable(Core& core, std::string_view call, const Buffer* buffer) {
    if (buffer == nullptr) {
        core.fail(Failure::Exception, FindingKind::TensorUseAfterFree,
                  fmt::format("{} is given a tensor that did not come from AllocTensor or DeQue", call));
    }
    core.fail(Failure::Exception, FindingKind::TensorUseAfterFree,
              fmt::format("{} is given a tensor that is already free", call),
              {{"it was freed here", buffer->touched_at}});
}

[[noreturn, gnu::noinline]] void fail_with_empty(Core& core, const Queue& queue) {
    if (queue.buffer_count == 0) fail_without_buffers(core, "DeQue");
    core.fail(Failure::Timeout, FindingKind::DequeueEmpty,
              fmt::format("DeQue waits for ever: no EnQue has put a tensor in this {} queue",
                          device::name_of(queue.position)),
              {{"the queue got its buffers here", queue.buffers->made_at}});
}

[[gnu::noinline]] bool refuse_when_full(Core& core, const Queue& queue) {
    core.block.report(FindingKind::QueueBufferLeak, Severity::Warning, core.site(), [&] {
        return fmt::format("EnQue returns false and drops the tensor: the queue already holds {}, which is its depth",
                           queue.depth);
    });
    return false;
}

}  // namespace

Buffer& alloc_tensor(Queue& queue) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    const unsigned count = queue.buffer_count;
    for (unsigned left = count, next = queue.next_buffer; left > 0; --left) {
        Buffer& buffer = queue.buffers[next];
        if (++next == count) next = 0;
        if (buffer.state != BufferState::Free) [[unlikely]]
            continue;
        queue.next_buffer = next;
        return take_over(core, Opcode::AllocTensor, buffer, FOOTHILL_CALLER);
    }
    fail_with_all_buffers_taken(core, queue);
}

bool enqueue(Queue& queue, Buffer* buffer, Route filled) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    if (buffer == nullptr || buffer->state == BufferState::Free) fail_with_unusable(core, "EnQue", buffer);
    const unsigned length = queue.length;
    if (length == queue.depth) return refuse_when_full(core, queue);
    change_state(*buffer, BufferState::Queued, FOOTHILL_CALLER);
    queue.waiting[(queue.head + length) % kMostBuffers] = buffer;
    queue.length = length + 1;
    return hand_over(core, Opcode::EnQue, *buffer, filled);
}

Buffer& dequeue(Queue& queue) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    if (queue.length == 0) fail_with_empty(core, queue);
    const unsigned head = queue.head;
    Buffer& buffer = *queue.waiting[head];
    queue.head = --queue.length == 0 ? 0 : (head + 1) % kMostBuffers;
    return take_over(core, Opcode::DeQue, buffer, FOOTHILL_CALLER);
}

void free_tensor(Buffer* buffer, Route emptied) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    if (buffer == nullptr || buffer->state == BufferState::Free) fail_with_unusable(core, "FreeTensor", buffer);
    change_state(*buffer, BufferState::Free, FOOTHILL_CALLER);
    ++buffer->generation;
    hand_over(core, Opcode::FreeTensor, *buffer, emptied);
}

void free_all_events(const Queue& queue) {
    Core& core = Core::enter(FOOTHILL_CALLER);
    for (Buffer* buffer = queue.buffers; buffer < queue.buffers + queue.buffer_count; ++buffer) {
        const Event event = event_of(buffer->event_route, release_event(core, *buffer));
        if (event.id < 0) continue;
        core.issue(
            {.opcode = Opcode::FreeAllEvent, .pipe = waiter_of(event.route), .event = event, .site = core.site()});
    }
}

}  // namespace foothill::abi
