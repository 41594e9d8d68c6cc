#include "circuit/native/windows.hpp"

#include "base/bits.hpp"
#include "base/integers.hpp"

namespace gfsim::circuit::native {

Windows::Windows(Assembler& code, int width, int slices)
    : code_(code),
      bits_(width + slices - 1),
      bytes_per_copy_(ceil_div(bits_, 8) + 1),
      repetition_(code.arena().limbs(words_for(bits_))),
      copies_(code.vectors(ceil_div(8 * bytes_per_copy_, vector_bytes) + 1)) {}

void Windows::write_repetition(Value operand) const {
    Sum repeated;
    for (int at = 0; at < bits_; at += operand.width) repeated.add(operand, at);
    const int limbs = words_for(bits_);
    code_.store(repeated.part(0, 64 * limbs), repetition_, limbs);
}

// Copy v begins with bit v - 8. Each overwrites what the one before it wrote too much.
void Windows::write_copies() const {
    using namespace Xbyak::util;
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(repetition_);
    constexpr int max_held_vectors = 7;
    const bool held = bytes_per_copy_ <= max_held_vectors * vector_bytes;
    for (int v = 0; v < 8; ++v) {
        for (int byte = 0; byte < bytes_per_copy_; byte += vector_bytes) {
            const Xbyak::Ymm low(2 + (held ? 2 * (byte / vector_bytes) : 0));
            const Xbyak::Ymm high(low.getIdx() + 1);
            if (v == 0 || !held) {
                code_.vmovdqu(low, ptr[code_.near(bytes + byte - 1)]);
                code_.vmovdqu(high, ptr[code_.near(bytes + byte)]);
            }
            if (v > 0) {
                code_.vpsrlq(ymm0, low, v);
                code_.vpsllq(ymm1, high, 8 - v);
                code_.vpor(ymm0, ymm0, ymm1);
            }
            code_.vmovdqu(ptr[code_.near(copies_ + v * bytes_per_copy_ + byte)],
                          v > 0 ? ymm0 : low);
        }
    }
}

}  // namespace gfsim::circuit::native
