#pragma once

#include "circuit/lanes/program.hpp"

// The unnamed namespace keeps the copies for different instruction sets apart.

namespace gfsim::circuit::lanes {
namespace {

/// Singles and Products are the run's own figures, or -1 to read them from it.
template <typename Slot, int Singles, int Products>
const std::uint32_t* run_sums(const Run run, const std::uint32_t* stream, char* slots) {
    const std::uint32_t singles = Singles >= 0 ? Singles : run.singles;
    const std::uint32_t products = Products >= 0 ? Products : run.products;
    const auto next = [&]() -> Slot& { return *reinterpret_cast<Slot*>(slots + *stream++); };
    for (std::uint32_t i = 0; i < run.count; ++i) {
        Slot sum{};
#pragma GCC unroll 4
        for (std::uint32_t j = 0; j < singles; ++j) sum ^= next();
#pragma GCC unroll 4
        for (std::uint32_t j = 0; j < products; ++j) {
            const Slot& factor = next();
            sum ^= factor & next();
        }
        next() = sum;
    }
    return stream;
}

template <typename Slot>
const std::uint32_t* run_one(const Run run, const std::uint32_t* stream, char* slots) {
    const auto at = [&](int i) -> Slot& { return *reinterpret_cast<Slot*>(slots + stream[i]); };
    if (run.form == Form::mux) {
        for (std::uint32_t i = 0; i < run.count; ++i, stream += 4) {
            at(3) = at(2) ^ (at(0) & (at(1) ^ at(2)));
        }
        return stream;
    }
    if (run.form == Form::either) {
        for (std::uint32_t i = 0; i < run.count; ++i, stream += 3) at(2) = at(0) | at(1);
        return stream;
    }
    if (run.singles == 0 && run.products == 1) return run_sums<Slot, 0, 1>(run, stream, slots);
    if (run.singles == 1 && run.products > 0) return run_sums<Slot, 1, -1>(run, stream, slots);
    if (run.products > 0) return run_sums<Slot, -1, -1>(run, stream, slots);
    if (run.singles == 2) return run_sums<Slot, 2, 0>(run, stream, slots);
    if (run.singles == 4) return run_sums<Slot, 4, 0>(run, stream, slots);
    return run_sums<Slot, -1, 0>(run, stream, slots);
}

template <typename Slot>
void run_all(const Run* runs, std::size_t run_count, const std::uint32_t* stream, void* slots) {
    for (std::size_t i = 0; i < run_count; ++i) {
        stream = run_one<Slot>(runs[i], stream, static_cast<char*>(slots));
    }
}

}  // namespace
}  // namespace gfsim::circuit::lanes
