#pragma once

#include <span>

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {

/// Takes apart each tree of XOR gates, builds once the pairs of terms that several have, and joins
/// the rest earliest first. No tree gets later than its terms require. `arrivals` has the level of
/// each net before the gates.
Network with_sums_rebuilt(const Network& network, std::span<const int> arrivals);

/// Foresees when each output of a network is ready after that, in a fraction of its time. A level L
/// is given as the weight 2^L, so that the weights of a tree's terms add up to that of its root.
/// The roots at the inputs and outputs are not rounded up to whole levels, since their trees may go
/// on.
class Forecast {
public:
    explicit Forecast(Network network);

    /// From the weights of the nets before the gates.
    std::vector<double> output_weights(std::vector<double> weights) const;

private:
    Network network_;
    std::vector<bool> is_inner_;
};

}  // namespace gfsim::circuit
