#pragma once

#include "circuit/block.hpp"
#include "circuit/native/windows.hpp"

namespace gfsim::circuit::native {

struct SlidingOperands {
    Value a;
    Value b;
    Value enables;
    Value addend;
};

/// Writes a form that is a sum of convolutions as carry-less products; false for any other.
bool convolve(Assembler& code, const SlidingForm& form, const SlidingOperands& operands, Limb* out);

/// A sliding form, and the places from which its code takes the operands of any instance.
struct SlidingFrame {
    const SlidingForm& form;
    int width;
    Windows a;
    Windows b;
    Value enables;
    Limb* result;
};

/// Both write the code from the windows to the result. In the first, a register holds the same gate
/// of many slices. In the second, a byte holds eight slices and a vector 32 gates.
void slide_by_words(Assembler& code, const SlidingFrame& frame);
void slide_by_bytes(Assembler& code, const SlidingFrame& frame);

/// The code of a sliding form: a subroutine, which all instances of its block share.
class SlidingNetwork {
public:
    SlidingNetwork(Assembler& code, const Node& node, const SlidingOperands& operands);

    void write_call(const SlidingOperands& operands, Limb* out);
    /// Once, after the program.
    void write_subroutine();

private:
    Assembler& code_;
    Limb* enables_;
    SlidingFrame frame_;
    Xbyak::Label entry_;
};

}  // namespace gfsim::circuit::native
