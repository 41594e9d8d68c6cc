#pragma once

#include <xbyak/xbyak.h>

#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/bits.hpp"
#include "base/isa.hpp"
#include "circuit/engine/arena.hpp"

namespace gfsim::circuit::native {

using engine::Limb;
using engine::low_ones;

constexpr int wide_vector_bytes = 64;
constexpr int vector_bytes = 32;
constexpr int half_vector_bytes = 16;
using Vector = std::array<std::uint8_t, vector_bytes>;

/// A value in memory. The bits of its last limb above the width are zero.
struct Value {
    const Limb* limbs = nullptr;
    int width = 0;

    explicit operator bool() const { return width > 0; }
    int limb_count() const { return words_for(width); }
};

/// Bits [from, from + width) of a value, as a term that begins at bit `to` of a sum.
struct Piece {
    Value source;
    int from;
    int to;
    int width;
};

/// A sum of pieces, which costs nothing until it is stored.
class Sum {
public:
    Sum() = default;
    explicit Sum(Value value) { add(value); }

    void add(const Piece& piece) {
        if (piece.width > 0) pieces_.push_back(piece);
    }
    void add(Value value, int to = 0) { add({value, 0, to, value.width}); }
    void add(const Sum& other, int to = 0);
    /// Bits [from, from + width), moved down to bit 0.
    Sum part(int from, int width) const;
    /// Bit i is added to bit i mod width.
    Sum wrapped(int width) const;
    /// One more than the highest bit that a piece reaches.
    int width() const;
    const std::vector<Piece>& pieces() const { return pieces_; }

private:
    std::vector<Piece> pieces_;
};

/// Writes code that works on values in memory. rdi points into the arena, and r11 serves addresses
/// that lie too far from there; taking an address leaves the flags alone. The functions here change
/// only rax, rcx and ymm0 besides. A step may change any register that a function need not save.
class Assembler : public Xbyak::CodeGenerator {
public:
    Assembler(engine::Arena& arena, Isa isa);

    Isa isa() const { return isa_; }
    engine::Arena& arena() { return arena_; }
    /// Their addresses take one byte of code instead of four.
    std::span<Limb> nearest_limbs() { return {base_ - reach_limbs, 2 * std::size_t{reach_limbs}}; }
    /// Zeroed and aligned, from the arena.
    std::uint8_t* vectors(int count);
    /// Limbs for a value that is not needed after the present step.
    Limb* scratch(int limbs);
    void end_step() { scratch_used_ = 0; }

    void load_base() { mov(rdi, reinterpret_cast<std::uintptr_t>(base_)); }
    /// Good until the next address is taken.
    Xbyak::RegExp near(const void* address);
    Xbyak::Address at(const Limb* limb) { return qword[near(limb)]; }
    Xbyak::Address constant(Limb value);
    Xbyak::Address constant(std::span<const std::uint8_t> vector);
    void keep_only(const Xbyak::Reg64& reg, Limb mask);

    void copy_limbs(const Limb* from, Limb* to, int limbs);
    /// Faster if the source has not just been written in smaller parts.
    void copy_by_vectors(const Limb* from, Limb* to, int limbs);
    /// Sets the zero flag if the value is zero.
    void test_zero(Value value);
    /// No piece may reach past the limbs.
    void store(const Sum& sum, Limb* out, int limbs);
    /// In scratch limbs, unless the sum is a value already.
    Value stored(const Sum& sum);

private:
    static constexpr int reach_limbs = 16;

    /// What one limb of a source adds to one limb of a sum.
    struct Part {
        int out_limb;
        int shift;  ///< to the left, or if negative to the right
        Limb mask;  ///< after the shift
        const Limb* source;
        Limb possible_ones;  ///< of the source
    };

    void split(const Piece& piece);
    void load_alike(const Xbyak::Reg64& reg, std::span<const Part> parts);

    engine::Arena& arena_;
    Isa isa_;
    Limb* base_;
    std::span<Limb> scratch_;
    std::size_t scratch_used_ = 0;
    std::unordered_map<Limb, const Limb*> constants_;
    std::unordered_map<std::string_view, const std::uint8_t*> vector_constants_;
    std::span<std::uint8_t> free_vectors_;
    std::vector<Part> parts_;
};

}  // namespace gfsim::circuit::native
