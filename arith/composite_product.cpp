#include "arith/composite_product.hpp"

namespace gfsim::arith {
namespace {

/// The bits as `count` rows of equal length.
std::vector<Bits> rows_of(const Bits& element, int count) {
    const int length = element.width() / count;
    std::vector<Bits> rows(count, Bits(length));
    for (int i = 0; i < element.width(); ++i) rows[i / length].set(i % length, element[i]);
    return rows;
}

Bits transposed(const Bits& element, int rows) {
    const int length = element.width() / rows;
    Bits result(element.width());
    for (int i = 0; i < element.width(); ++i) {
        result.set(i % length * rows + i / length, element[i]);
    }
    return result;
}

}  // namespace

Bits composite_product(const NormalField& first, const NormalField& second, const Bits& a,
                       const Bits& b) {
    const int m1 = first.degree();
    const int m2 = second.degree();
    require_element(a, m1 * m2);
    require_element(b, m1 * m2);
    // The work grows with the square of m1.
    if (m1 > m2) {
        return transposed(composite_product(second, first, transposed(a, m1), transposed(b, m1)),
                          m2);
    }
    const std::vector<Bits> a_rows = rows_of(a, m1);
    const std::vector<Bits> b_rows = rows_of(b, m1);
    const Bits beta(m1, 1);
    std::vector<Bits> sums(m1, second.zero());
    for (int i = 0; i < m1; ++i) {
        for (int j = 0; j < m1; ++j) {
            const Bits places = first.multiply(first.frobenius(beta, i), first.frobenius(beta, j));
            const Bits term = second.multiply(a_rows[i], b_rows[j]);
            for (int k = 0; k < m1; ++k) {
                if (places[k]) sums[k] ^= term;
            }
        }
    }
    Bits product(m1 * m2);
    for (int i = 0; i < m1 * m2; ++i) product.set(i, sums[i / m2][i % m2]);
    return product;
}

}  // namespace gfsim::arith
