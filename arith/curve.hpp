#pragma once

#include <memory>
#include <optional>
#include <random>
#include <string_view>

#include "arith/field.hpp"

namespace gfsim::arith {

/// An affine point. The point at infinity has x = y = 0.
struct Point {
    Bits x;
    Bits y;
    bool infinity = false;

    friend bool operator==(const Point&, const Point&) = default;
};

/// An elliptic curve over GF(2^m) in any basis, with the group law by chords and tangents.
class Curve {
public:
    /// y^2 + xy = x^3 + ax^2 + b. Throws BadInput if b is 0, which makes it singular.
    Curve(std::shared_ptr<const Field> field, const Bits& a, const Bits& b);
    /// y^2 + y = x^3 + x + b
    static Curve supersingular(const std::shared_ptr<const Field>& field, bool b);

    const Field& field() const { return *field_; }
    /// The coefficient of x^2, and the constant.
    const Bits& a() const { return a2_; }
    const Bits& b() const { return a6_; }

    Point infinity() const { return {field_->zero(), field_->zero(), true}; }
    bool contains(const Point& point) const;
    /// Throws BadInput if the point is off the curve. `name` is what the user calls it.
    void require_point(const Point& point, std::string_view name) const;

    Point negate(const Point& point) const;
    Point add(const Point& p, const Point& q) const;
    /// The scalar is an unsigned integer of any width.
    Point multiply(const Bits& scalar, const Point& point) const;
    /// Of the chord through two finite points, or the tangent if they are equal. Empty if that
    /// line is vertical.
    std::optional<Bits> slope(const Point& p, const Point& q) const;

    /// One of the points with this x; none if it belongs to the curve's twist.
    std::optional<Point> point_at(const Bits& x) const;
    /// A point that is not its own negative, unless the curve is so small that it has none.
    Point random_point(std::mt19937_64& generator) const;

private:
    /// The coefficient of y in the equation, and the side of it without y.
    Bits y_coefficient(const Bits& x) const;
    Bits cubic(const Bits& x) const;
    std::optional<Point> point_at(const Bits& x, std::mt19937_64& generator) const;

    std::shared_ptr<const Field> field_;
    /// y^2 + a1 xy + (1 - a1) y = x^3 + a2 x^2 + (1 - a1) x + a6
    bool a1_ = true;
    Bits a2_;
    Bits a6_;
};

}  // namespace gfsim::arith
