#include "explore/point/workload.hpp"

#include "models/operation.hpp"
#include "models/simulation.hpp"

namespace gfsim::explore {

circuit::Workload workload_of(const arch::Design& design, std::uint64_t seed, double latency_cycles,
                              double interval_cycles) {
    return {[&design, seed](int count) { return models::random_operands(design, count, seed); },
            latency_cycles, interval_cycles, models::reference_for(design).max_latency_cycles,
            seed};
}

}  // namespace gfsim::explore
