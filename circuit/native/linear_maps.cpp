#include "circuit/native/linear_maps.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "base/integers.hpp"

namespace gfsim::circuit::native {
namespace {

/// The bits `from` of an input limb go, in their order, to the bits `to` of an output limb.
struct Move {
    int input_limb;
    Limb from;
    Limb to;
};

/// Each tap joins the first move that it can, and a row's taps come highest first. That is
/// patience sorting, which makes the fewest moves.
std::vector<Move> moves_into(const LinearMap& map, int output_limb, std::size_t most) {
    std::vector<Move> moves;
    std::vector<int> taps;
    const int rows = std::min<int>(64, std::ssize(map.rows) - 64 * output_limb);
    for (int row = 0; row < rows && moves.size() <= most; ++row) {
        taps = map.rows[64 * output_limb + row];
        std::ranges::sort(taps, std::greater{});
        for (const int tap : taps) {
            const Limb from = Limb{1} << (tap % 64);
            const Limb to = Limb{1} << row;
            auto move = std::ranges::find_if(moves, [&](const Move& other) {
                return other.input_limb == tap / 64 && other.from < from && other.to < to;
            });
            if (move == moves.end()) move = moves.insert(move, {tap / 64, 0, 0});
            move->from |= from;
            move->to |= to;
        }
    }
    return moves;
}

}  // namespace

bool move_bits(Assembler& code, const LinearMap& map, Value input, Limb* out) {
    using namespace Xbyak::util;
    // Before Zen 3, AMD's pext and pdep take several clocks for each bit.
    if (__builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h")) return false;
    // A move costs about as much as the table of a nibble with four limbs of output.
    const int limbs = words_for(static_cast<int>(map.rows.size()));
    std::ptrdiff_t moves_left = ceil_div(input.width, 4) * (4 + limbs) / 4;
    std::vector<std::vector<Move>> moves;
    for (int limb = 0; limb < limbs; ++limb) {
        moves_left -= std::ssize(moves.emplace_back(moves_into(map, limb, moves_left)));
        if (moves_left < 0) return false;
    }
    for (int limb = 0; limb < limbs; ++limb) {
        code.xor_(eax, eax);
        for (const auto& [input_limb, from, to] : moves[limb]) {
            const int lowest = std::countr_zero(from);
            if (from >> lowest == low_ones(std::popcount(from))) {
                code.rorx(rcx, code.at(input.limbs + input_limb), lowest);
            } else {
                code.mov(rcx, code.at(input.limbs + input_limb));
                code.pext(rcx, rcx, code.constant(from));
            }
            code.pdep(rcx, rcx, code.constant(to));
            code.xor_(rax, rcx);
        }
        code.mov(code.at(out + limb), rax);
    }
    return true;
}

}  // namespace gfsim::circuit::native
