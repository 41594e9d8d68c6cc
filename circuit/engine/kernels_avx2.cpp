#include "circuit/engine/kernel_table.hpp"

namespace gfsim::circuit::engine {

Kernel avx2::find_kernel(KernelKind kind, int limbs) {
    return kernel_for(kind, limbs);
}

}  // namespace gfsim::circuit::engine
