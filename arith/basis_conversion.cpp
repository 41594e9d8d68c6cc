#include "arith/basis_conversion.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "arith/normal_field.hpp"
#include "arith/polynomial_field.hpp"

namespace gfsim::arith {
namespace {

/// A linear map over GF(2), as the images of the unit vectors.
using Matrix = std::vector<Bits>;

Bits image_of(const Bits& vector, const Matrix& matrix) {
    const int m = static_cast<int>(matrix.size());
    require_element(vector, m);
    Bits image(m);
    for (int i = 0; i < m; ++i) {
        if (vector[i]) image ^= matrix[i];
    }
    return image;
}

Matrix inverse_of(Matrix images) {
    const int m = static_cast<int>(images.size());
    Matrix sources(m, Bits(m));
    for (int i = 0; i < m; ++i) sources[i].set(i);
    for (int bit = 0; bit < m; ++bit) {
        int pivot = bit;
        while (pivot < m && !images[pivot][bit]) ++pivot;
        if (pivot == m) throw std::logic_error("a change of basis is singular");
        std::swap(images[bit], images[pivot]);
        std::swap(sources[bit], sources[pivot]);
        for (int i = 0; i < m; ++i) {
            if (i == bit || !images[i][bit]) continue;
            images[i] ^= images[bit];
            sources[i] ^= sources[bit];
        }
    }
    return sources;
}

Modulus minimal_polynomial_of_beta(const NormalField& field) {
    const int m = field.degree();
    const Bits beta(m, 1);
    Matrix powers{field.one(), beta};
    for (int i = 2; i <= m; ++i) {
        powers.push_back(i % 2 == 0 ? field.square(powers[i / 2])
                                    : field.multiply(powers[i - 1], beta));
    }
    const Bits highest = powers.back();
    powers.pop_back();
    Bits coefficients = image_of(highest, inverse_of(powers)).resized(m + 1);
    coefficients.set(m);
    return Modulus::from_bits(coefficients);
}

/// Finds a root in GF(2^m) of an irreducible binary polynomial g(Y) of degree m, by Berlekamp's
/// trace algorithm.
class RootFinder {
public:
    RootFinder(const PolynomialField& field, const Modulus& g)
        : field_(field), factor_(g.degree() + 1, field.zero()) {
        for (const int exponent : g.exponents) factor_[exponent] = field.one();
        const PolynomialRing ring(g);
        y_conjugates_.emplace_back(g.degree(), 2);
        while (std::ssize(y_conjugates_) < g.degree()) {
            y_conjugates_.push_back(ring.square(y_conjugates_.back()));
        }
    }

    Bits find() {
        std::mt19937_64 generator(0);
        while (factor_.size() > 2) {
            Polynomial common = gcd(trace(Bits::random(field_.degree(), generator)), factor_);
            if (common.size() > 1) factor_ = std::move(common);
        }
        return field_.multiply(factor_[0], field_.invert(factor_[1]));
    }

private:
    /// Coefficients in GF(2^m), lowest first, without leading zeros.
    using Polynomial = std::vector<Bits>;

    static void drop_leading_zeros(Polynomial& polynomial) {
        while (!polynomial.empty() && polynomial.back().is_zero()) polynomial.pop_back();
    }

    /// Tr(uY) modulo g, which is 0 at about half of the roots.
    Polynomial trace(Bits u) const {
        Polynomial sum(field_.degree(), field_.zero());
        for (const Bits& conjugate : y_conjugates_) {
            for (int i = 0; i < field_.degree(); ++i) {
                if (conjugate[i]) sum[i] ^= u;
            }
            u = field_.square(u);
        }
        drop_leading_zeros(sum);
        return sum;
    }

    void reduce(Polynomial& value, const Polynomial& divisor) const {
        const Bits lead_inverse = field_.invert(divisor.back());
        Bits term = field_.zero();
        while (value.size() >= divisor.size()) {
            const Bits multiple = field_.multiply(value.back(), lead_inverse);
            const std::size_t offset = value.size() - divisor.size();
            for (std::size_t i = 0; i < divisor.size(); ++i) {
                field_.ring().multiply(term.mutable_words().data(), multiple.words().data(),
                                       divisor[i].words().data());
                value[offset + i] ^= term;
            }
            drop_leading_zeros(value);
        }
    }

    Polynomial gcd(Polynomial a, Polynomial b) const {
        while (!b.empty()) {
            reduce(a, b);
            std::swap(a, b);
        }
        return a;
    }

    const PolynomialField& field_;
    Polynomial factor_;
    /// Y^(2^i) modulo g
    std::vector<Bits> y_conjugates_;
};

bool is_less(const Bits& a, const Bits& b) {
    return std::lexicographical_compare(a.words().rbegin(), a.words().rend(), b.words().rbegin(),
                                        b.words().rend());
}

}  // namespace

BasisConversion::BasisConversion(const Modulus& modulus, int type) {
    const PolynomialField field(modulus);
    const Modulus minimal = minimal_polynomial_of_beta(NormalField(field.degree(), type));
    Matrix& roots = polynomial_images_;
    roots.push_back(RootFinder(field, minimal).find());
    while (std::ssize(roots) < field.degree()) roots.push_back(field.square(roots.back()));
    std::ranges::rotate(roots, std::ranges::min_element(roots, is_less));
    normal_images_ = inverse_of(roots);
}

Bits BasisConversion::to_normal(const Bits& polynomial) const {
    return image_of(polynomial, normal_images_);
}

Bits BasisConversion::to_polynomial(const Bits& normal) const {
    return image_of(normal, polynomial_images_);
}

Point BasisConversion::to_normal(const Point& point) const {
    return {to_normal(point.x), to_normal(point.y), point.infinity};
}

Point BasisConversion::to_polynomial(const Point& point) const {
    return {to_polynomial(point.x), to_polynomial(point.y), point.infinity};
}

}  // namespace gfsim::arith
