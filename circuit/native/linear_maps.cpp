#include "circuit/native/linear_maps.hpp"

#include <algorithm>

#include "base/integers.hpp"
#include "circuit/native/bit_gather.hpp"

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;

/// Layer i has tap i of each of the limb's rows.
std::vector<std::vector<int>> layers_of(const LinearMap& map, std::size_t limb) {
    const std::size_t rows = std::min<std::size_t>(64, map.rows.size() - 64 * limb);
    std::vector<std::vector<int>> layers(1, std::vector(rows, no_place));
    for (std::size_t row = 0; row < rows; ++row) {
        const std::vector<int>& taps = map.rows[64 * limb + row];
        layers.resize(std::max(layers.size(), taps.size()), std::vector(rows, no_place));
        for (std::size_t i = 0; i < taps.size(); ++i) layers[i][row] = taps[i];
    }
    return layers;
}

}  // namespace

bool map_by_gathering(Assembler& code, const LinearMap& map, Value input, Limb* out) {
    const int limbs = words_for(static_cast<int>(map.rows.size()));
    const std::size_t table_instructions = std::size_t{1} * ceil_div(input.width, 4) * (8 + limbs);
    std::size_t gathers = 0;
    for (int limb = 0; limb < limbs; ++limb) gathers += layers_of(map, limb).size();
    if (gathers * gather_instructions(code, input.width) > table_instructions) return false;
    for (int limb = 0; limb < limbs; ++limb) {
        for (bool begun = false; const std::vector<int>& taps : layers_of(map, limb)) {
            gather_bits(code, input.limbs, taps, begun ? rdx : rax);
            if (std::exchange(begun, true)) code.xor_(rax, rdx);
        }
        code.mov(code.at(out + limb), rax);
    }
    return true;
}

}  // namespace gfsim::circuit::native
