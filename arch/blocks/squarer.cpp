#include "arch/blocks/squarer.hpp"

namespace gfsim::arch {

circuit::LinearMap squaring_map(const arith::Modulus& modulus) {
    const int m = modulus.degree();
    const Bits f = modulus.bits();
    circuit::LinearMap map{std::vector<std::vector<int>>(m)};
    Bits power(m + 1, 1);
    for (int j = 0; j < m; ++j) {
        for (int i = 0; i < m; ++i) {
            if (power[i]) map.rows[i].push_back(j);
        }
        for (int step = 0; step < 2; ++step) {
            power = power.rotated(1);
            if (power[m]) power ^= f;
        }
    }
    return map;
}

}  // namespace gfsim::arch
