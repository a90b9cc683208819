#include "device/deferred_work.h"

#include <algorithm>
#include <cstring>

namespace foothill::device {
namespace {

// Shorter calls stay in the first-level cache as they are, and gain less than it costs to put them off.
constexpr std::uint64_t kLongestImmediate = 4096;
constexpr std::uint64_t kStripBytes = 1024;

bool overlap(const std::uint8_t* a, std::uint64_t a_bytes, const std::uint8_t* b, std::uint64_t b_bytes) {
    return a < b + b_bytes && b < a + a_bytes;
}

}  // namespace

void DeferredWork::load(std::uint8_t* local, const std::uint8_t* global, std::uint64_t bytes) {
    // Mostly a buffer gets its next tile. Loads lie apart, so no other is in the way.
    for (Load& load : std::span(loads_.data(), load_count_)) {
        if (load.local != local || load.bytes != bytes) continue;
        load.global = global;
        return;
    }
    prepare_write(local, bytes);
    if (load_count_ == loads_.size()) make_load(0);
    loads_[load_count_++] = {local, global, bytes};
}

void DeferredWork::compute(const Step& step, std::uint64_t bytes, bool may_wait) {
    const std::uint8_t* first = locate(step.first, bytes);
    const std::uint8_t* second = locate(step.second, bytes);
    prepare_write(step.dst, bytes);
    if (may_wait && bytes > kLongestImmediate) return append(step, bytes, step.dst, first, second);
    if (step_count_ > 0) run_steps();
    step.loop(step.dst, first, second != nullptr ? static_cast<const void*>(second) : &step.scalar, bytes >> step.shift,
              prefetcher_.take(bytes, step.is_slow));
}

void DeferredWork::convert(simd::Loop loop, std::span<std::uint8_t> to, std::span<const std::uint8_t> from,
                           std::uint64_t count) {
    const std::uint8_t* source = locate(from.data(), from.size());
    prepare_write(to.data(), to.size());
    if (step_count_ > 0) run_steps();
    loop(to.data(), source, nullptr, count, prefetcher_.take(from.size()));
}

void DeferredWork::store(simd::Loop copy, std::uint8_t* global, const std::uint8_t* local, std::uint64_t bytes) {
    const std::uint8_t* from = locate(local, bytes);
    if (step_count_ == 0) return copy(global, from, nullptr, bytes, nullptr);
    append({copy, global, local}, bytes, nullptr, from, nullptr);
    run_steps();
}

/// Where to read these bytes of UB.
[[gnu::always_inline]] inline const std::uint8_t* DeferredWork::locate(const std::uint8_t* local, std::uint64_t bytes) {
    for (std::size_t index = load_count_; index-- > 0;) {
        const Load& load = loads_[index];
        if (!overlap(load.local, load.bytes, local, bytes)) continue;
        if (local >= load.local && local + bytes <= load.local + load.bytes) return load.global + (local - load.local);
        make_load(index);
    }
    return local;
}

const std::uint8_t* DeferredWork::find(const std::uint8_t* local, std::uint64_t bytes) { return locate(local, bytes); }

/// A load that is wholly overwritten is never made.
[[gnu::always_inline]] inline void DeferredWork::prepare_write(const std::uint8_t* local, std::uint64_t bytes) {
    for (std::size_t index = load_count_; index-- > 0;) {
        const Load& load = loads_[index];
        if (!overlap(load.local, load.bytes, local, bytes)) continue;
        if (local <= load.local && load.local + load.bytes <= local + bytes) {
            loads_[index] = loads_[--load_count_];
        } else {
            make_load(index);
        }
    }
}

void DeferredWork::make_load(std::size_t index) {
    // Any waiting step that touches these bytes came before the load.
    run_steps();
    std::memcpy(loads_[index].local, loads_[index].global, loads_[index].bytes);
    loads_[index] = loads_[--load_count_];
}

/// False if the range straddles one that a waiting step touches.
bool DeferredWork::touch(const std::uint8_t* local) {
    if (local == nullptr) return true;
    for (std::size_t index = 0; index < touched_count_; ++index) {
        if (overlap(touched_[index], step_bytes_, local, step_bytes_)) return touched_[index] == local;
    }
    touched_[touched_count_++] = local;
    return true;
}

/// `dst` is null if the step writes global memory. `first` and `second` are its sources as located.
void DeferredWork::append(const Step& step, std::uint64_t bytes, const std::uint8_t* dst, const std::uint8_t* first,
                          const std::uint8_t* second) {
    const auto touch_all = [&] {
        return touch(dst) && (first != step.first || touch(first)) && (second != step.second || touch(second));
    };
    bool others_may_follow = true;
    if (step_count_ == 0) step_bytes_ = bytes;
    if (step_count_ == kMostSteps || bytes != step_bytes_ || !touch_all()) {
        run_steps();
        step_bytes_ = bytes;
        // Its two sources may straddle each other.
        others_may_follow = touch_all();
    }
    for (const std::uint8_t* source :
         {first != step.first ? first : nullptr, second != step.second ? second : nullptr}) {
        const auto end = streams_.begin() + stream_count_;
        if (source != nullptr && stream_count_ < streams_.size() && std::find(streams_.begin(), end, source) == end)
            streams_[stream_count_++] = source;
    }
    steps_[step_count_++] = {step.loop, step.dst, first, second, step.scalar, step.shift, step.is_slow};
    if (!others_may_follow) run_steps();
}

void DeferredWork::run_steps() {
    // The streams are prefetched by the steps from the first slow one on.
    const auto steps = std::span(steps_.data(), step_count_);
    const auto slow = std::ranges::find_if(steps, &Step::is_slow);
    const std::size_t prefetching = slow != steps.end() ? slow - steps.begin() : 0;
    for (std::uint64_t done = 0; done < step_bytes_ && step_count_ > 0; done += kStripBytes) {
        const std::uint64_t strip = std::min(kStripBytes, step_bytes_ - done);
        for (std::size_t index = 0; index < step_count_; ++index) {
            const Step& step = steps_[index];
            const std::size_t stream = index >= prefetching ? index - prefetching : index + step_count_ - prefetching;
            const void* ahead = nullptr;
            if (stream < stream_count_) {
                ahead = streams_[stream] + done + Prefetcher::kDistance;
            } else if (stream_count_ == 0 && step.is_slow) {
                ahead = prefetcher_.take(strip, true);
            }
            step.loop(step.dst + done, step.first != nullptr ? step.first + done : nullptr,
                      step.second != nullptr ? static_cast<const void*>(step.second + done) : &step.scalar,
                      strip >> step.shift, ahead);
        }
    }
    step_count_ = touched_count_ = stream_count_ = 0;
}

void DeferredWork::finish_all() {
    run_steps();
    while (load_count_ > 0) make_load(load_count_ - 1);
}

}  // namespace foothill::device
