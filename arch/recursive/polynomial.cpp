#include "arch/recursive/polynomial.hpp"

#include <algorithm>

namespace gfsim::arch::recursive {

using circuit::low_net;
using circuit::Net;

namespace {

/// Coefficient i of the result is coefficient source(i) of p, or zero if there is none.
template <typename Source>
Polynomial rewired(const Polynomial& p, int size, const Source& source) {
    Polynomial result{p.gates};
    for (const Polynomial::Plane& plane : p.planes) {
        Polynomial::Plane& wired = result.planes.emplace_back(std::max(size, 0), low_net);
        for (int i = 0; i < size; ++i) {
            if (const int from = source(i); from >= 0 && from < p.size()) wired[i] = plane[from];
        }
    }
    return result;
}

void add_shifted(Polynomial& sum, const Polynomial& term, int shift) {
    for (std::size_t plane = 0; plane < sum.planes.size(); ++plane) {
        Polynomial::Plane& bits = sum.planes[plane];
        bits.resize(std::max<std::size_t>(bits.size(), term.size() + shift), low_net);
        for (int i = 0; i < term.size(); ++i)
            bits[i + shift] = sum.gates->xor_of(bits[i + shift], term.planes[plane][i]);
    }
}

}  // namespace

Constant operator+(Constant a, const Constant& b) {
    a.exponents.insert(a.exponents.end(), b.exponents.begin(), b.exponents.end());
    return a;
}

Polynomial::Plane Polynomial::nets() const {
    Plane all;
    for (const Plane& plane : planes) all.insert(all.end(), plane.begin(), plane.end());
    return all;
}

Polynomial Polynomial::part(int first, int count) const {
    return rewired(*this, std::min(count, size() - first), [&](int i) { return first + i; });
}

Polynomial Polynomial::every_other(int first) const {
    return rewired(*this, (size() - first + 1) / 2, [&](int i) { return first + 2 * i; });
}

Polynomial Polynomial::spread() const {
    return rewired(*this, 2 * size() - 1, [](int i) { return i % 2 == 0 ? i / 2 : -1; });
}

Polynomial Polynomial::component(int index) const {
    const auto count = std::ssize(planes) / 2;
    return {gates, {planes.begin() + index * count, planes.begin() + (index + 1) * count}};
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
    add_shifted(a, b, 0);
    return a;
}

Polynomial operator*(const Constant& factor, const Polynomial& p) {
    Polynomial sum = p.part(0, 0);
    for (const int exponent : factor.exponents) add_shifted(sum, p, exponent);
    return sum;
}

Polynomial over_gf4(const Polynomial& p, const Polynomial& q) {
    Polynomial both = p;
    both.planes.insert(both.planes.end(), q.planes.begin(), q.planes.end());
    for (Polynomial::Plane& plane : both.planes)
        plane.resize(std::max(p.size(), q.size()), low_net);
    return both;
}

Polynomial schoolbook(const Polynomial& operands) {
    const int n = operands.size();
    Polynomial product{operands.gates, {{}}};
    std::vector<Net> terms;
    for (int power = 0; power < 2 * n - 1; ++power) {
        terms.clear();
        for (int i = std::max(0, power - n + 1); i <= std::min(power, n - 1); ++i)
            terms.push_back(
                operands.gates->and_of(operands.planes[0][i], operands.planes[1][power - i]));
        product.planes[0].push_back(operands.gates->tree(circuit::GateKind::xor2, terms));
    }
    return product;
}

}  // namespace gfsim::arch::recursive
