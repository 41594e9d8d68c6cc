#pragma once

#include "circuit/block.hpp"
#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// Code for a sliding form. One register holds the same gate of many slices, and each tap is a
/// load from one of eight shifted copies of its operand.
class SlidingNetwork {
public:
    struct Operands {
        Value a;
        Value b;
        Value enables;
        Value addend;
    };

    SlidingNetwork(Assembler& code, const Node& node, const Operands& operands);

    void write_call(const Operands& operands, Limb* out);
    /// Once, after the program.
    void write_subroutine();

private:
    /// An operand, repeated cyclically for as far as the slices read it.
    struct Windows {
        int bits;
        Limb* repeated;
        int bytes_per_copy;
        const std::uint8_t* copies;

        /// Of the bytes that begin with this bit.
        int offset_of(int bit) const;
    };

    Windows make_windows(int bits);
    void repeat(Value operand, const Windows& windows);
    void shift_copies(const Windows& windows);
    void spread_bits();
    void load_tree(const std::vector<int>& taps);
    /// The register's slices begin at bit `shift`.
    void keep_where_a(const Xbyak::Reg64& reg, int a_bit, int shift);
    /// Both leave the sum of one pass's products in memory.
    Sum write_diagonal_pass();
    Sum write_per_slice_pass();

    Assembler& code_;
    const SlidingForm& form_;
    int width_;
    int slices_;
    int slices_per_pass_;
    Windows a_;
    Windows b_;
    /// If `a` does not slide, a limb for each of its bits.
    Limb* spread_a_;
    Limb* enables_;
    Limb* result_;
    Xbyak::Label entry_;
};

}  // namespace gfsim::circuit::native
