// What the curve processors' datapaths have in common.
#pragma once

#include <map>
#include <string>

#include "arch/params.hpp"
#include "arch/programs/point_formulas.hpp"
#include "circuit/operations.hpp"

namespace gfsim::arch {

using Sources = std::map<std::string, circuit::Word>;

/// The names under which formulas read the curve's coefficients.
CurveConstants constant_names(const Params& params);

/// "a", "b", "zero" and "one", in the datapath's basis.
Sources curve_constants(circuit::Builder& builder, const Params& params);

/// The input `k` for a ladder, which moves on to the next lower bit whenever `take` is high.
struct LadderScalar {
    LadderScalar(circuit::Builder& builder, int m, circuit::Word take);

    /// A step leaves the doubled point in Q, so R is picked where the scalar's bits change. After
    /// the last step, the picked point is the result.
    circuit::Word picks_r;
    circuit::Word at_last_bit;
};

struct AffinePoint {
    circuit::Word x;
    circuit::Word y;
};

/// The ladder's result: zeros if there is none, else -P if the other point is infinity, else what
/// the conversion has given. It selects, since a branch would let the scalar reach `done`.
AffinePoint ladder_result(const AffinePoint& converted, const AffinePoint& base,
                          circuit::Word has_none, circuit::Word is_negative);

}  // namespace gfsim::arch
