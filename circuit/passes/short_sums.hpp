#pragma once

#include "circuit/gates/network.hpp"

namespace gfsim::circuit {

/// The search keeps a table of all sums of outputs.
constexpr int max_searched_outputs = 16;

/// Searches anew for the XOR gates between the last other gates and the outputs, for the fewest and
/// whatever their depth. It is Boyar and Peralta's method on the transposed matrix, from a fixed
/// seed.
Network with_short_output_sums(const Network& network);

/// The same search for a linear map, of which the inputs or the outputs are few enough.
Network short_linear_map(const LinearMap& map, int input_bits);

}  // namespace gfsim::circuit
