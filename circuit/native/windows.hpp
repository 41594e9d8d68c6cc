#pragma once

#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// An operand of a sliding form, repeated cyclically, in eight copies that are shifted by 0 to 7.
/// So the bits from any position on are one load, or for eight slices one byte.
class Windows {
public:
    Windows(Assembler& code, int width, int slices);

    /// The code for the repetition, and the code that shifts it into the copies.
    void write_repetition(Value operand) const;
    void write_copies() const;

    const Limb* repetition() const { return repetition_; }
    const std::uint8_t* copies() const { return copies_; }
    /// Of the byte that begins with this bit, which may lie up to a limb before the operand.
    int offset_of(int bit) const { return (bit & 7) * bytes_per_copy_ + (bit >> 3) + 1; }

private:
    Assembler& code_;
    int bits_;
    int bytes_per_copy_;
    Limb* repetition_;
    const std::uint8_t* copies_;
};

}  // namespace gfsim::circuit::native
