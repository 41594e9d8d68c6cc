#pragma once

#include <cstdint>

namespace gfsim::circuit {

struct GateCounts {
    std::int64_t and_gates = 0;
    std::int64_t xor_gates = 0;
    std::int64_t or_gates = 0;
    std::int64_t inverters = 0;
    std::int64_t mux_gates = 0;
    std::int64_t flip_flops = 0;

    std::int64_t other_gates() const { return or_gates + inverters; }
    std::int64_t total() const {
        return and_gates + xor_gates + other_gates() + mux_gates + flip_flops;
    }
    void add(const GateCounts& counts, std::int64_t copies = 1) {
        and_gates += copies * counts.and_gates;
        xor_gates += copies * counts.xor_gates;
        or_gates += copies * counts.or_gates;
        inverters += copies * counts.inverters;
        mux_gates += copies * counts.mux_gates;
        flip_flops += copies * counts.flip_flops;
    }
};

}  // namespace gfsim::circuit
