#pragma once

#include <span>
#include <vector>

#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// A byte of memory that is added to one of the 32 bytes of a vector register.
struct Pick {
    const std::uint8_t* source;
    int vector;
    int byte;
};

/// gather_bytes uses the registers from this one up for itself.
constexpr int gather_vectors = 14;

/// Code that sets vector registers [first, end) to the sums of their picks. A byte shuffle reaches
/// 16 bytes in each half of a register, so the sources are covered by stretches of that length;
/// each is loaded once, and shuffled into every sum that needs it.
void gather_bytes(Assembler& code, std::vector<Pick> picks, int first, int end);

}  // namespace gfsim::circuit::native
