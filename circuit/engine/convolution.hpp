#pragma once

#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit::engine {

/// A part of a sliding form that is a Toeplitz product. With n the bits of all the limbs of `a`,
/// slice s is bit n - 1 + s of the polynomial product of `a` and some bits of b.
struct Convolution {
    /// The n bits of `a` are taken in reverse order.
    bool reverses_a;
    /// The bits of b, repeated cyclically.
    std::vector<Segment> factor;
    int factor_width;
};

/// The convolutions whose sum is the form with every slice enabled. Empty if there are none such,
/// as unless `a` stands still and the taps move by one place with each of its bits.
std::vector<Convolution> find_convolutions(const SlidingForm& form, int a_width, int b_width,
                                           int slices);

}  // namespace gfsim::circuit::engine
