// Recursive products for architectures, as bare logic from the inputs a and b to the output result.
// Plans are built, optimised and measured until one keeps to the parameter `levels`.
#pragma once

#include "arch/parameter.hpp"
#include "circuit/block.hpp"

namespace gfsim::arch::recursive {

/// Both throw Infeasible, with the least that is possible, if `levels` is too few.
/// `sharers` is how many such cores have the same b, and so sum its coefficients only once.
circuit::Block polynomial_product(const Params& params, int size, int sharers = 1);
circuit::Block field_product(const Params& params);

/// Optimised now, if it is to be cut into `stages`, since cuts are best made in the final gates.
circuit::Block ready_to_cut(circuit::Block logic, const Params& params);

Parameter xor_weight();
/// `levels` for a whole multiplier; and for a core, whose size the function gives.
Parameter level_limit();
Parameter core_level_limit(const std::function<int(const Params&)>& core_size);

}  // namespace gfsim::arch::recursive
