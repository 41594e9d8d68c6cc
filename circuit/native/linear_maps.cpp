#include "circuit/native/linear_maps.hpp"

#include <algorithm>

#include "base/integers.hpp"
#include "circuit/native/byte_gather.hpp"

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;
/// A byte each.
constexpr int rows_per_vector = vector_bytes;

using Rows = std::span<const std::vector<int>>;

/// Those that one vector holds.
Rows rows_from(const LinearMap& map, std::size_t first) {
    const Rows rest = Rows(map.rows).subspan(std::min(first, map.rows.size()));
    return rest.first(std::min<std::size_t>(rest.size(), rows_per_vector));
}

std::size_t most_taps(Rows rows) {
    std::size_t most = 0;
    for (const std::vector<int>& taps : rows) most = std::max(most, taps.size());
    return most;
}

/// ymm2 must be zero. A comparison with it gives each tap inverted.
void sum_rows(Assembler& code, Rows rows, Value input, const Xbyak::Reg32& out) {
    const std::size_t layers = most_taps(rows);
    if (layers == 0) return code.xor_(out, out);
    for (std::size_t layer = 0; layer < layers; ++layer) {
        std::vector<Pick> picks;
        Vector bits{};
        for (int row = 0; row < rows.size(); ++row) {
            if (layer >= rows[row].size()) continue;
            const int tap = rows[row][layer];
            picks.push_back({reinterpret_cast<const std::uint8_t*>(input.limbs) + tap / 8, 1, row});
            bits[row] = 1U << (tap % 8);
        }
        gather_bytes(code, std::move(picks), 1, 2);
        code.vpand(ymm1, ymm1, code.constant(bits));
        code.vpcmpeqb(layer == 0 ? ymm0 : ymm1, ymm1, ymm2);
        if (layer > 0) code.vpxor(ymm0, ymm0, ymm1);
    }
    code.vpmovmskb(out, ymm0);
    if (layers % 2 == 1) code.not_(out);
}

}  // namespace

bool map_by_bytes(Assembler& code, const LinearMap& map, Value input, Limb* out) {
    const int limbs = words_for(static_cast<int>(map.rows.size()));
    std::size_t layers = 0;
    for (std::size_t first = 0; first < map.rows.size(); first += rows_per_vector) {
        layers += most_taps(rows_from(map, first));
    }
    const int instructions_per_layer = 3 + 4 * ceil_div(input.width, 8 * half_vector_bytes);
    const int instructions_per_nibble = 8 + limbs;
    if (layers * instructions_per_layer > ceil_div(input.width, 4) * instructions_per_nibble) {
        return false;
    }
    code.vpxor(ymm2, ymm2, ymm2);
    for (int limb = 0; limb < limbs; ++limb) {
        sum_rows(code, rows_from(map, 64 * limb), input, eax);
        sum_rows(code, rows_from(map, 64 * limb + rows_per_vector), input, ecx);
        code.shl(rcx, rows_per_vector);
        code.or_(rax, rcx);
        code.mov(code.at(out + limb), rax);
    }
    return true;
}

}  // namespace gfsim::circuit::native
