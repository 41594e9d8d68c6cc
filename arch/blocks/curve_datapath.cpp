#include "arch/blocks/curve_datapath.hpp"

#include "arch/curve_parameters.hpp"
#include "arith/basis_conversion.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

CurveConstants constant_names(const Params& params) {
    const auto name_of = [](const Bits& coefficient, const std::string& otherwise) {
        return coefficient.bit_length() > 1 ? otherwise : coefficient.is_zero() ? "zero" : "one";
    };
    const arith::Curve curve = curve_of(params);
    return {name_of(curve.a(), "a"), name_of(curve.b(), "b")};
}

Sources curve_constants(Builder& builder, const Params& params) {
    const int m = params.integer("m");
    const bool is_normal = params.basis() == Basis::normal;
    const arith::Curve curve = curve_of(params);
    Bits a = curve.a();
    Bits b = curve.b();
    if (is_normal && (a.bit_length() > 1 || b.bit_length() > 1)) {
        const arith::BasisConversion conversion(params.modulus(), params.integer("T"));
        a = conversion.to_normal(a);
        b = conversion.to_normal(b);
    }
    return {{"a", builder.constant(a)},
            {"b", builder.constant(b)},
            {"zero", builder.zeros(m)},
            {"one", is_normal ? builder.ones(m) : builder.constant(m, 1)}};
}

LadderScalar::LadderScalar(Builder& builder, int m, Word take) {
    const Section section(builder, "scalar", Role::support);
    const Word k = builder.input("k", m);
    const Register scalar = builder.reg("scalar", m).on_start(k);
    const Register taken = builder.reg("bits_taken", ceil_log2(m));
    scalar.when(take, shift_up(scalar, 1));
    taken.on_start(0).when(take, increment(taken));
    picks_r = builder.reg("pick_r", 1).on_start(k[m - 1]).when(take, scalar[m - 1] ^ scalar[m - 2]);
    at_last_bit = equals(taken, m - 1);
}

AffinePoint ladder_result(const AffinePoint& converted, const AffinePoint& base, Word has_none,
                          Word is_negative) {
    const Section section(has_none.builder(), "ending", Role::support);
    const Word takes_converted = ~(has_none | is_negative);
    const Word takes_negative = times(is_negative, ~has_none);
    const auto either_of = [&](Word usual, Word negative) {
        return times(takes_converted, usual) | times(takes_negative, negative);
    };
    return {either_of(converted.x, base.x), either_of(converted.y, base.x ^ base.y)};
}

}  // namespace gfsim::arch
