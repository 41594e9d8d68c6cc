#include <algorithm>

#include "base/integers.hpp"
#include "models/platform.hpp"
#include "models/stream/queues.hpp"

namespace gfsim::models {

Streaming plan_streaming(const Platform& platform, std::int64_t latency_cycles,
                         std::int64_t interval_cycles) {
    constexpr int max_batch = 64;
    const Core& core = *platform.cores.front();
    // In a round, each accelerator has one batch written, computed and read.
    const auto round_cycles = [&](std::int64_t batch) {
        std::int64_t bus_cycles = 0;
        for (const int bytes : {packed_bytes(core.inputs()), packed_bytes(core.outputs())}) {
            bus_cycles += platform.bus_latency_cycles +
                          ceil_div<std::int64_t>(8 * batch * bytes, platform.bus_width_bits);
        }
        return std::max(batch * interval_cycles, bus_cycles * std::ssize(platform.cores));
    };
    const auto cycles_each = [&](int batch) {
        return static_cast<double>(round_cycles(batch)) / batch;
    };
    double best = cycles_each(1);
    for (int batch = 2; batch <= max_batch; ++batch) best = std::min(best, cycles_each(batch));
    const double enough = best > static_cast<double>(interval_cycles) ? 1.1 * best : best;

    Streaming streaming{latency_cycles, interval_cycles};
    while (cycles_each(streaming.batch) > enough) ++streaming.batch;
    const std::int64_t computing_cycles =
        (streaming.batch - 1) * interval_cycles + latency_cycles + 1;
    streaming.batches =
        1 + static_cast<int>(ceil_div(computing_cycles, round_cycles(streaming.batch)));
    return streaming;
}

}  // namespace gfsim::models
