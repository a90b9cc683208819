#include "check/value_hash.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace foothill::check {
namespace {

/// A word's key is the product of one for its page and one for its place in the page, so the table stays small.
constexpr std::uintptr_t kPageBytes = 2048;
constexpr std::uintptr_t kWordBytes = sizeof(std::uint32_t);

/// Odd, so that multiplying by it loses nothing.
std::uint64_t key_for(std::uint64_t number) { return XXH3_64bits(&number, sizeof number) | 1; }

const std::array<std::uint32_t, kPageBytes / kWordBytes> kWordKeys = [] {
    std::array<std::uint32_t, kPageBytes / kWordBytes> keys{};
    for (std::size_t index = 0; index < keys.size(); ++index) keys[index] = key_for(index);
    return keys;
}();

[[gnu::always_inline]] inline std::uint64_t weigh_each(const std::uint8_t* data, const std::uint32_t* keys,
                                                       std::size_t count) {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < count; ++index) {
        std::uint32_t word = 0;
        std::memcpy(&word, data + index * kWordBytes, kWordBytes);
        sum += std::uint64_t{word} * keys[index];
    }
    return sum;
}

/// At -O2, GCC vectorises only loops whose length it knows.
[[gnu::always_inline]] inline std::uint64_t weigh_words(const std::uint8_t* data, const std::uint32_t* keys,
                                                        std::size_t count) {
    constexpr std::size_t kLong = 128;
    constexpr std::size_t kShort = 16;
    std::uint64_t sum = 0;
    std::size_t done = 0;
    for (; done + kLong <= count; done += kLong) sum += weigh_each(data + done * kWordBytes, keys + done, kLong);
    for (; done + kShort <= count; done += kShort) sum += weigh_each(data + done * kWordBytes, keys + done, kShort);
    return sum + weigh_each(data + done * kWordBytes, keys + done, count - done);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] std::uint64_t weigh_words_avx2(const std::uint8_t* data, const std::uint32_t* keys,
                                                       std::size_t count) {
    return weigh_words(data, keys, count);
}
#endif

std::uint64_t weigh_whole_words(const std::uint8_t* data, const std::uint32_t* keys, std::size_t count) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") != 0) return weigh_words_avx2(data, keys, count);
#endif
    return weigh_words(data, keys, count);
}

std::uint64_t hash_in_page(std::uintptr_t offset, const std::uint8_t* data, std::uint64_t bytes) {
    const auto weigh_byte = [&](std::uint64_t at) {
        return (std::uint64_t{data[at]} << (offset + at) % kWordBytes * 8) * kWordKeys[(offset + at) / kWordBytes];
    };
    const std::uint64_t head = std::min<std::uint64_t>(bytes, -offset % kWordBytes);
    const std::uint64_t words = (bytes - head) / kWordBytes;
    std::uint64_t sum = weigh_whole_words(data + head, kWordKeys.data() + (offset + head) / kWordBytes, words);
    for (std::uint64_t at = 0; at < head; ++at) sum += weigh_byte(at);
    for (std::uint64_t at = head + words * kWordBytes; at < bytes; ++at) sum += weigh_byte(at);
    return sum;
}

}  // namespace

std::uint64_t hash_values(const std::uint8_t* address, const std::uint8_t* data, std::uint64_t bytes) {
    std::uint64_t hash = 0;
    for (std::uint64_t done = 0; done < bytes;) {
        const std::uintptr_t place = reinterpret_cast<std::uintptr_t>(address) + done;
        const std::uint64_t part = std::min<std::uint64_t>(bytes - done, kPageBytes - place % kPageBytes);
        hash += key_for(~(place / kPageBytes)) * hash_in_page(place % kPageBytes, data + done, part);
        done += part;
    }
    return hash;
}

}  // namespace foothill::check
