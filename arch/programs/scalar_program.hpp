#pragma once

#include <string>
#include <vector>

#include "arch/processor/microcode.hpp"
#include "arch/programs/point_formulas.hpp"

namespace gfsim::arch {

/// A whole scalar multiplication, special cases included. Beyond what Microcode names, it uses:
///
/// - the strobe "take_bit", which moves on to the scalar's next bit, and "infinity", which
///   double-and-add sets in the last step if that is the result;
/// - the conditions "bit" (the bit last taken), "next_bit", "exhausted" (all m are taken),
///   "last_bit" (all but one are), and SOURCE_zero, which may be a clock behind the source.
struct ScalarProgram {
    Program steps;
    std::vector<std::string> registers;
};

/// Double-and-add from the top bit. The result is (qx, qy).
ScalarProgram affine_program(const CurveConstants& curve, const Machine& machine);
ScalarProgram lopez_dahab_program(const CurveConstants& curve, const Machine& machine);
/// It branches only on "last_bit". The result is (qx, rx). At the strobe "judge", qz is 0 only if P
/// is on the curve.
ScalarProgram montgomery_program(const CurveConstants& curve, const Machine& machine);

}  // namespace gfsim::arch
