#pragma once

#include <cstddef>
#include <cstdint>

// What the bit-sliced engine runs. A slot holds one net in every lane.

namespace gfsim::circuit::lanes {

enum class Form : std::uint8_t {
    sum,     ///< the XOR of `singles` slots, and of `products` ANDs of two
    either,  ///< the OR of two slots
    mux,     ///< condition, if one, if zero
};

/// Operations of one shape. Each takes from the stream the byte offsets of its operands, and then
/// that of its result.
struct Run {
    Form form;
    std::uint32_t singles;
    std::uint32_t products;
    std::uint32_t count;
};

using Runner = void (*)(const Run* runs, std::size_t run_count, const std::uint32_t* stream,
                        void* slots);

void run_portable(const Run* runs, std::size_t run_count, const std::uint32_t* stream, void* slots);
void run_avx2(const Run* runs, std::size_t run_count, const std::uint32_t* stream, void* slots);
void run_avx512(const Run* runs, std::size_t run_count, const std::uint32_t* stream, void* slots);

constexpr int narrow_slot_bytes = 32;
/// With AVX-512.
constexpr int wide_slot_bytes = 64;

}  // namespace gfsim::circuit::lanes
