#include "arch/blocks/tower.hpp"

#include <algorithm>
#include <iterator>

#include "base/integers.hpp"

namespace gfsim::arch {

Tower::Tower(const arith::PolynomialField& field, std::mt19937_64& generator)
    : field_(field), roots_(ceil_log2(field.degree()) + 1) {
    for (int level = 1; level <= top_level();) {
        Bits z = Bits::random(field.degree(), generator);
        for (int above = top_level(); above > level; --above) z = trace(above, z);
        const Bits sum = trace(level, z);
        if (!sum.is_zero()) roots_[level++] = field.multiply(z, field.invert(sum));
    }
}

Bits Tower::trace(int level, const Bits& x) const {
    return x ^ field_.frobenius(x, 1 << (level - 1));
}

std::pair<Bits, Bits> Tower::halves(int level, const Bits& x) const {
    return {trace(level, field_.multiply(x, root(level))),
            trace(level, field_.multiply(x, other_root(level)))};
}

// (u·Y + v·Y')(s·Y + t·Y') = u·s·Y + v·t·Y' + (u + v)(s + t)·Y·Y'
std::vector<Bits> Tower::products_of_roots(int level, bool with_sums) const {
    if (level == 0) return {field_.one()};
    std::vector<Bits> own{root(level), other_root(level)};
    if (with_sums) own.push_back(root_norm(level));
    std::vector<Bits> products;
    for (const Bits& factor : own) {
        for (const Bits& below : products_of_roots(level - 1, with_sums))
            products.push_back(field_.multiply(factor, below));
    }
    return products;
}

std::vector<bool> Tower::split(int level, const Bits& x, bool with_sums) const {
    if (level == 0) return {x[0]};
    const auto [u, v] = halves(level, x);
    std::vector<Bits> parts{u, v};
    if (with_sums) parts.push_back(u ^ v);
    std::vector<bool> bits;
    for (const Bits& part : parts)
        std::ranges::copy(split(level - 1, part, with_sums), std::back_inserter(bits));
    return bits;
}

}  // namespace gfsim::arch
