// What kinds of term a net's polynomial in the operands' bits may have.
#pragma once

#include <array>
#include <cstdint>

#include "circuit/gates/netlist.hpp"

namespace gfsim::circuit::terms {

/// A set of kinds. The constant term is known exactly; for the others, a mark says that there may
/// be some.
using Terms = std::uint8_t;

constexpr Terms zero = 0;
constexpr Terms one = 1;
constexpr Terms in_first = 2;   ///< a bit of the first operand
constexpr Terms in_second = 4;  ///< a bit of the second
constexpr Terms in_both = 8;    ///< a product of one bit of each
/// A higher power, or a value from before the load edge or from the inputs after it.
constexpr Terms anything = 16;
constexpr int term_sets = 32;

constexpr Terms add(Terms a, Terms b) {
    return ((a | b) & ~one) | ((a ^ b) & one);
}

/// Mark i stands for the set i of operands, so the product of two terms is at the union.
constexpr Terms multiply(Terms a, Terms b) {
    if (a == zero || b == zero) return zero;
    Terms product = (a | b) & anything;
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
            if ((a >> i & b >> j & 1) != 0) product |= (i & j) != 0 ? anything : 1 << (i | j);
        }
    }
    return product;
}

inline constexpr auto products = [] {
    std::array<std::array<Terms, term_sets>, term_sets> table{};
    for (Terms a = 0; a < term_sets; ++a) {
        for (Terms b = 0; b < term_sets; ++b) table[a][b] = multiply(a, b);
    }
    return table;
}();

/// Follows nets by their kinds of term alone. That is quick, and blind to terms that cancel.
struct KindAlgebra {
    using Value = Terms;

    static Terms terms_of(Value value) { return value; }
    static Value constant(bool high) { return high ? one : zero; }
    static Value operand_bit(int operand, int /*bit*/) {
        return operand == 0 ? in_first : in_second;
    }
    static Value unknown() { return anything; }

    static Value gate(GateKind kind, Value a, Value b, Value c) {
        switch (kind) {
        case GateKind::and2:
            return products[a][b];
        case GateKind::xor2:
            return add(a, b);
        case GateKind::or2:
            return add(products[add(a, one)][add(b, one)], one);
        case GateKind::inverter:
            return add(a, one);
        case GateKind::mux2:
            break;
        }
        return add(products[a][b], products[add(a, one)][c]);
    }
};

/// Here `in_both` stands for every higher power too, so `anything` is never of the operands alone.
struct AnyDegreeAlgebra : KindAlgebra {
    static Value gate(GateKind kind, Value a, Value b, Value c) {
        const Value value = KindAlgebra::gate(kind, a, b, c);
        const bool is_power = (value & ~(a | b | c) & anything) != 0;
        return is_power ? (value & ~anything) | in_both : value;
    }
};

}  // namespace gfsim::circuit::terms
