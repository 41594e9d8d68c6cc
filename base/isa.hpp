#pragma once

#include <string_view>
#include <vector>

namespace gfsim {

/// Instruction-set levels that kernels are compiled for. avx2 includes BMI2 and the carry-less
/// multiply; avx512 adds the F, BW and VL subsets, and vbmi the byte permutations and VPCLMULQDQ. A
/// kernel without a version for one level uses that of the level below.
enum class Isa { portable, avx2, avx512, vbmi };

std::string_view name_of(Isa isa);

/// The levels that this processor runs, lowest first.
std::vector<Isa> supported_isas();

/// The level that GFSIM_ISA names, or else the highest supported. Throws BadInput if the variable
/// names an unknown level or one that this processor lacks.
Isa active_isa();

}  // namespace gfsim
