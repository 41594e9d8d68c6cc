// The pairing accelerator's multiplier in GF(2^4m), by itself: C·(w + zs + et) over {1, s, t, st},
// with s² = s + 1, t² = t + s and e one bit. For even m the same equations define a ring.
//
// Six digit-serial lanes, or three used twice, form c0·w, c1·z, (c0 + c1)(w + z), and the same for
// c2 and c3. With n = d·⌈m/d⌉, the core has 6n + 9m or 3n + 8m flip-flops.

#include "arch/architecture.hpp"
#include "arch/blocks/ca_unit.hpp"
#include "arch/blocks/sources.hpp"

namespace gfsim::arch {
namespace {

const Registration registration({
    .name = "pairing-ca",
    .op = "ca",
    .summary = "Sparse GF(2^4m) multiplier of the Tate-pairing accelerator",
    .source = sources::shu,
    .reconstructed = "The registers, and the timing of the three-lane form.",
    .parameters = {field_degree(), modulus(), digit_size(), ca_lanes()},
    .build = ca_unit,
});

}  // namespace
}  // namespace gfsim::arch
