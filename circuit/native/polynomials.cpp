#include "circuit/native/polynomials.hpp"

#include <algorithm>
#include <span>

#include "base/integers.hpp"
#include "circuit/engine/plans.hpp"

namespace gfsim::circuit::native {
namespace {

/// With more shifted copies of the quotient than this, two products are cheaper.
constexpr int max_folded_terms = 16;

Value constant_value(Assembler& code, const Bits& bits) {
    return {code.arena().limbs_of(bits.words()), bits.bit_length()};
}

Sum reduce_by_barrett(Assembler& code, const Sum& dividend, const Divisor& divisor) {
    const int degree = divisor.front();
    const int excess = dividend.width() - degree;
    const Value high = code.stored(dividend.part(degree, excess));
    Sum quotient = multiply(
        code, high, constant_value(code, engine::reciprocal_of(divisor, excess)), excess, excess);
    quotient.add(high);
    Sum rest = multiply(code, code.stored(quotient), constant_value(code, engine::tail_of(divisor)),
                        0, degree);
    rest.add(dividend);
    return rest.part(0, degree);
}

}  // namespace

// Limbs are loaded one by one: a wider load would wait for the stores that have just written them.
Sum multiply(Assembler& code, Value a, Value b, int from, int width) {
    using namespace Xbyak::util;
    Sum product;
    if (!a || !b) return product;
    if (a.width < b.width) std::swap(a, b);
    const bool b_stays = b.limb_count() == 1;
    if (b_stays) code.vmovq(xmm2, code.at(b.limbs));
    const int columns = std::min(a.limb_count() + b.limb_count() - 1, words_for(from + width));
    for (int column = std::max(0, (from + 1) / 64 - 1); column < columns; ++column) {
        const int first = std::max(0, column - a.limb_count() + 1);
        int column_bits = 0;
        for (int j = first; j <= column && j < b.limb_count(); ++j) {
            const int i = column - j;
            code.vmovq(xmm1, code.at(a.limbs + i));
            if (!b_stays) code.vmovq(xmm2, code.at(b.limbs + j));
            code.vpclmulqdq(j == first ? xmm0 : xmm1, xmm1, xmm2, 0);
            if (j != first) code.vpxor(xmm0, xmm0, xmm1);
            column_bits = std::max(
                column_bits, std::min(64, a.width - 64 * i) + std::min(64, b.width - 64 * j) - 1);
        }
        Limb* const limbs = code.scratch(2);
        code.vmovdqu(ptr[code.near(limbs)], xmm0);
        product.add(Value{limbs, column_bits}, 64 * column);
    }
    return product.part(from, width);
}

void multiply_into(Assembler& code, Value a, Value b, Limb* out) {
    using namespace Xbyak::util;
    code.vmovq(xmm0, code.at(a.limbs));
    code.vmovq(xmm1, code.at(b.limbs));
    code.vpclmulqdq(xmm0, xmm0, xmm1, 0);
    code.vmovq(code.at(out), xmm0);
}

Sum reduce(Assembler& code, Sum dividend, const Divisor& divisor) {
    const int degree = divisor.front();
    const int folds = ceil_div(std::max(0, dividend.width() - degree), degree - divisor[1]);
    if (folds * (std::ssize(divisor) - 1) > max_folded_terms) {
        return reduce_by_barrett(code, dividend, divisor);
    }
    while (dividend.width() > degree) {
        const Value high = code.stored(dividend.part(degree, dividend.width()));
        dividend = dividend.part(0, degree);
        for (const int exponent : std::span(divisor).subspan(1)) dividend.add(high, exponent);
    }
    return dividend;
}

}  // namespace gfsim::circuit::native
