#pragma once

#include <memory>
#include <vector>

#include "arch/parameter.hpp"
#include "arith/basis_conversion.hpp"
#include "arith/named_curves.hpp"

namespace gfsim::arch {

/// curve, m, poly, curve.basis, curve.T, curve.a and curve.b: a curve by its name, or any other.
std::vector<Parameter> curve_parameters();

/// Those, and the datapath's `basis` and `T`, followed by a processor's own.
std::vector<Parameter> curve_parameters_in_any_basis(const std::vector<Parameter>& own);

/// Null for a user's own curve.
const arith::NamedCurve* named_curve_of(const Params& params);

/// How the user writes a curve's coefficients and coordinates: in `curve.basis`.
class CurveNotation {
public:
    explicit CurveNotation(const Params& params);

    bool is_polynomial() const { return conversion_ == nullptr; }
    /// To the polynomial basis, and back.
    Bits read(const Bits& written) const;
    Bits write(const Bits& element) const;

private:
    Bits in_order(const Bits& coordinates) const;

    std::shared_ptr<const arith::BasisConversion> conversion_;
    bool is_reversed_ = false;
};

/// In the polynomial basis, whatever that of the datapath.
arith::Curve curve_of(const Params& params);

}  // namespace gfsim::arch
