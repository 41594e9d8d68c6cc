#pragma once

#include <span>

#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// A place that reads as zero.
constexpr int no_place = -1;
/// gather_bits uses the vector registers below this one, and those of gather_bytes.
constexpr int bit_gather_vectors = 3;

/// Code that sets bit i of a register to bit places[i] of the limbs, for up to 64 places, and the
/// rest to zero. It loads nothing past the last byte that it needs, so it never waits for stores
/// there. `into` must not be rcx.
void gather_bits(Assembler& code, const Limb* source, std::span<const int> places,
                 const Xbyak::Reg64& into);

/// About how many instructions that takes, if the places are spread over so many bits.
int gather_instructions(const Assembler& code, int source_bits);

}  // namespace gfsim::circuit::native
