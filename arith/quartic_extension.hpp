#pragma once

#include <array>
#include <memory>
#include <utility>

#include "arith/field.hpp"

namespace gfsim::arith {

/// c0 + c1 s + c2 t + c3 st
using Quartic = std::array<Bits, 4>;

/// GF(q)[s, t] with s^2 = s + 1 and t^2 = t + s, for q = 2^m. It is the field GF(q^4) when m is
/// odd, and otherwise only a ring.
class QuarticExtension {
public:
    explicit QuarticExtension(std::shared_ptr<const Field> base) : base_(std::move(base)) {}

    Quartic one() const;
    Quartic multiply(const Quartic& a, const Quartic& b) const;
    /// c * (w + zs + et), which is the pairing accelerator's `ca` operation.
    Quartic multiply_sparse(const Quartic& c, const Bits& w, const Bits& z, bool e) const;
    /// The exponent is an unsigned integer of any width.
    Quartic power(const Quartic& base, const Bits& exponent) const;

private:
    std::shared_ptr<const Field> base_;
};

}  // namespace gfsim::arith
