#pragma once

#include <vector>

#include "arch/parameter.hpp"
#include "arith/named_curves.hpp"

namespace gfsim::arch {

/// curve, m, poly, curve.a and curve.b: a NIST curve by its name, or any other.
std::vector<Parameter> curve_parameters();

/// Null for a user's own curve.
const arith::NamedCurve* named_curve_of(const Params& params);

/// In the polynomial basis, whatever that of the datapath.
arith::Curve curve_of(const Params& params);

}  // namespace gfsim::arch
