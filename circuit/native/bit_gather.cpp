#include "circuit/native/bit_gather.hpp"

#include <algorithm>

#include "base/integers.hpp"
#include "circuit/native/byte_gather.hpp"

// Each place gets a byte of a vector, into which the byte that holds its bit is moved.

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;

using Bytes = std::array<std::uint8_t, wide_vector_bytes>;

Bytes bits_in_bytes(std::span<const int> places) {
    Bytes bits{};
    for (int i = 0; i < places.size(); ++i) {
        if (places[i] != no_place) bits[i] = 1U << (places[i] % 8);
    }
    return bits;
}

/// One permutation reaches a whole vector of the source.
void by_permutations(Assembler& code, const std::uint8_t* source, std::span<const int> places,
                     const Xbyak::Reg64& into) {
    std::vector<int> left(places.begin(), places.end());
    std::vector<std::pair<int, Limb>> stretches;
    Bytes indices{};
    for (int last = 0; (last = std::ranges::max(left)) != no_place;) {
        auto& [first_byte, lanes] = stretches.emplace_back(last / 8 + 1 - wide_vector_bytes, 0);
        for (int i = 0; i < left.size(); ++i) {
            if (left[i] == no_place || left[i] / 8 < first_byte) continue;
            indices[i] = std::exchange(left[i], no_place) / 8 - first_byte;
            lanes |= Limb{1} << i;
        }
    }
    code.vmovdqa64(zmm1, code.constant(indices));
    // The newest bytes come last, since they may not be readable yet.
    code.vpermb(zmm0, zmm1, ptr[code.near(source + stretches.back().first)]);
    for (stretches.pop_back(); !stretches.empty(); stretches.pop_back()) {
        code.kmovq(k1, code.constant(stretches.back().second));
        code.vpermb(zmm0 | k1, zmm1, ptr[code.near(source + stretches.back().first)]);
    }
    code.vptestmb(k1, zmm0, code.constant(bits_in_bytes(places)));
    code.kmovq(into, k1);
}

void by_shuffles(Assembler& code, const std::uint8_t* source, std::span<const int> places,
                 const Xbyak::Reg64& into) {
    const int vectors = ceil_div(static_cast<int>(places.size()), vector_bytes);
    std::vector<Pick> picks;
    for (int i = 0; i < places.size(); ++i) {
        if (places[i] != no_place)
            picks.push_back({source + places[i] / 8, i / vector_bytes, i % vector_bytes});
    }
    gather_bytes(code, std::move(picks), 0, vectors);
    Bytes bits = bits_in_bytes(places);
    // A byte without a pick is zero, and must not equal its bit.
    std::ranges::replace(bits, 0, 1);
    for (int vector = 0; vector < vectors; ++vector) {
        const Xbyak::Ymm bytes(vector);
        code.vmovdqa(ymm2,
                     code.constant(std::span(bits).subspan(vector * vector_bytes, vector_bytes)));
        code.vpand(bytes, bytes, ymm2);
        code.vpcmpeqb(bytes, bytes, ymm2);
        code.vpmovmskb(vector == 0 ? into.cvt32() : ecx, bytes);
    }
    if (vectors == 1) return;
    code.shl(rcx, vector_bytes);
    code.or_(into, rcx);
}

}  // namespace

void gather_bits(Assembler& code, const Limb* source, std::span<const int> places,
                 const Xbyak::Reg64& into) {
    if (std::ranges::max(places) == no_place) return code.xor_(into, into);
    const auto write = code.isa() >= Isa::vbmi ? by_permutations : by_shuffles;
    write(code, reinterpret_cast<const std::uint8_t*>(source), places, into);
}

int gather_instructions(const Assembler& code, int source_bits) {
    return code.isa() >= Isa::vbmi ? 3 + 2 * ceil_div(source_bits, 8 * wide_vector_bytes)
                                   : 6 + 8 * ceil_div(source_bits, 8 * half_vector_bytes);
}

}  // namespace gfsim::circuit::native
