#include "arith/curve.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/errors.hpp"

namespace gfsim::arith {
namespace {

/// A z with z^2 + z = c, by the method of IEEE 1363, A.4.7, which holds for even m too.
std::optional<Bits> solve_quadratic(const Field& field, const Bits& c, std::mt19937_64& generator) {
    if (c.is_zero()) return field.zero();
    for (;;) {
        // This succeeds when the trace of tau is 1.
        const int m = field.degree();
        const Bits tau = m % 2 != 0 ? field.one() : Bits::random(m, generator);
        Bits z = field.zero();
        Bits trace = c;
        for (int i = 1; i < m; ++i) {
            trace = field.square(trace);
            z = field.square(z) ^ (m % 2 != 0 ? trace : field.multiply(trace, tau));
            trace ^= c;
        }
        if (!trace.is_zero()) return std::nullopt;
        if ((field.square(z) ^ z) == c) return z;
    }
}

}  // namespace

Curve::Curve(std::shared_ptr<const Field> field, const Bits& a, const Bits& b)
    : field_(std::move(field)), a2_(a), a6_(b) {
    require_element(a, field_->degree());
    require_element(b, field_->degree());
    if (b.is_zero()) throw BadInput("the curve's b is 0, which makes it singular");
}

Curve Curve::supersingular(const std::shared_ptr<const Field>& field, bool b) {
    Curve curve(field, field->zero(), field->one());
    curve.a1_ = false;
    if (!b) curve.a6_ = field->zero();
    return curve;
}

Bits Curve::y_coefficient(const Bits& x) const {
    return a1_ ? x : field_->one();
}

Bits Curve::cubic(const Bits& x) const {
    const Bits value = field_->multiply(field_->square(x), x ^ a2_) ^ a6_;
    return a1_ ? value : value ^ x;
}

bool Curve::contains(const Point& point) const {
    return point.infinity ||
           field_->multiply(point.y, point.y ^ y_coefficient(point.x)) == cubic(point.x);
}

void Curve::require_point(const Point& point, std::string_view name) const {
    if (contains(point)) return;
    const std::string equation =
        a1_ ? std::string("y^2 + xy = x^3 + ax^2 + b")
            : fmt::format("y^2 + y = x^3 + x{}", a6_.is_zero() ? "" : " + 1");
    throw BadInput(fmt::format("the point {} is not on the curve {}", name, equation));
}

Point Curve::negate(const Point& point) const {
    return point.infinity ? point : Point{point.x, point.y ^ y_coefficient(point.x)};
}

std::optional<Bits> Curve::slope(const Point& p, const Point& q) const {
    if (p.x != q.x) return field_->multiply(p.y ^ q.y, field_->invert(p.x ^ q.x));
    if (p == negate(q)) return std::nullopt;
    if (!a1_) return field_->square(p.x) ^ field_->one();
    return p.x ^ field_->multiply(p.y, field_->invert(p.x));
}

Point Curve::add(const Point& p, const Point& q) const {
    if (p.infinity) return q.infinity ? infinity() : q;
    if (q.infinity) return p;
    const std::optional<Bits> lambda = slope(p, q);
    if (!lambda) return infinity();
    Bits x = field_->square(*lambda) ^ a2_ ^ p.x ^ q.x;
    if (a1_) x ^= *lambda;
    return negate({x, field_->multiply(*lambda, p.x ^ x) ^ p.y});
}

Point Curve::multiply(const Bits& scalar, const Point& point) const {
    Point sum = infinity();
    for (int i = scalar.bit_length() - 1; i >= 0; --i) {
        sum = add(sum, sum);
        if (scalar[i]) sum = add(sum, point);
    }
    return sum;
}

std::optional<Point> Curve::point_at(const Bits& x, std::mt19937_64& generator) const {
    const Bits scale = y_coefficient(x);
    if (scale.is_zero()) return Point{x, field_->square_root(a6_)};
    const Bits c = field_->multiply(cubic(x), field_->square(field_->invert(scale)));
    const std::optional<Bits> z = solve_quadratic(*field_, c, generator);
    if (!z) return std::nullopt;
    return Point{x, field_->multiply(*z, scale)};
}

std::optional<Point> Curve::point_at(const Bits& x) const {
    std::mt19937_64 generator;
    return point_at(x, generator);
}

Point Curve::random_point(std::mt19937_64& generator) const {
    // About half of all x belong to a point, and in the smallest fields one in eight or none.
    constexpr int attempts = 512;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const Bits x = Bits::random(field_->degree(), generator);
        if (y_coefficient(x).is_zero()) continue;
        if (const std::optional<Point> point = point_at(x, generator))
            return generator() % 2 == 0 ? *point : negate(*point);
    }
    return a1_ ? Point{field_->zero(), field_->square_root(a6_)} : infinity();
}

}  // namespace gfsim::arith
