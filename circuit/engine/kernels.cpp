#include "circuit/engine/limb_kernels.hpp"
#include "circuit/engine/product_kernels.hpp"
#include "circuit/engine/sliding_kernel.hpp"

namespace gfsim::circuit::engine {
namespace {

template <int N = max_unrolled_limbs>
Kernel kernel_for(KernelKind kind, int limbs) {
    if constexpr (N > 0) {
        if (limbs != N) return kernel_for<N - 1>(kind, limbs);
    }
    switch (kind) {
    case KernelKind::branch:
        return branch;
    case KernelKind::tally:
        return tally;
    case KernelKind::watch:
        return watch;
    case KernelKind::select:
        return select<N>;
    case KernelKind::copy:
        return copy<N>;
    case KernelKind::bitwise_xor:
        return bitwise<N, KernelKind::bitwise_xor>;
    case KernelKind::bitwise_and:
        return bitwise<N, KernelKind::bitwise_and>;
    case KernelKind::bitwise_or:
        return bitwise<N, KernelKind::bitwise_or>;
    case KernelKind::combine:
        return combine<N>;
    case KernelKind::equals:
        return equals;
    case KernelKind::less:
        return less;
    case KernelKind::increment:
        return increment < N == 1 ? 1 : 0 > ;
    case KernelKind::rom:
        return rom < N == 1 ? 1 : 0 > ;
    case KernelKind::table:
        return table<N>;
    case KernelKind::gather:
        return gather;
    case KernelKind::dot:
        return dot<N>;
    case KernelKind::ring:
        return ring<N>;
    case KernelKind::carryless:
        return carryless;
    case KernelKind::short_carryless:
        return short_carryless;
    case KernelKind::sliding:
        return sliding<N>;
    }
    return nullptr;
}

}  // namespace

Kernel find_kernel(KernelKind kind, int limbs) {
    return kernel_for(kind, limbs);
}

}  // namespace gfsim::circuit::engine
