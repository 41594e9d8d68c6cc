#pragma once

#include <map>
#include <string>

#include "arch/processor/dataflow.hpp"

// Arithmetic on y² + xy = x³ + ax² + b. The running point Q is in the variables qx, qy and qz, and
// the base point P is in the registers u and v.

namespace gfsim::arch {

/// The sources of a and b. Those named "zero" or "one" cost no product.
struct CurveConstants {
    std::string a;
    std::string b;
};

using Formulas = std::map<std::string, Formula>;

/// "load" (Q ← P), "clear", "double", and an addition in two parts: "compare" leaves the
/// differences of the coordinates of Q and P in qx and qy, and "add" goes on from those.
Formulas affine_formulas(const CurveConstants& curve);

/// "load", "clear", "double", "add" and "convert", for x = X/Z and y = Y/Z².
Formulas lopez_dahab_formulas(const CurveConstants& curve);

/// "test", which leaves 0 in qz only if P is on the curve; and
/// "load", "step", "convert" and "end", on the points (qx : qz) and (rx : rz), which differ by P.
/// A step doubles the one that the scalar picks, whose coordinates are the sources picked_x and
/// picked_z; other_z is of the other. The affine result is (qx, rx), which "end" replaces by the
/// sources result_x and result_y.
Formulas montgomery_formulas(const CurveConstants& curve);

/// The same ladder as one loop. Its results are (qx, rx), and whether "equation" (of the curve, at
/// P), "picked_z" and "other_z" are zero.
Loop ladder_loop(const CurveConstants& curve);

}  // namespace gfsim::arch
