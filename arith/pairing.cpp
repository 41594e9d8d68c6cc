#include "arith/pairing.hpp"

#include <fmt/core.h>

#include <boost/multiprecision/cpp_int.hpp>

#include "base/errors.hpp"

namespace gfsim::arith {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

Integer power_of_two(int exponent) {
    Integer value;
    bit_set(value, exponent);
    return value;
}

Bits bits_of(const Integer& value) {
    std::vector<std::uint64_t> words;
    export_bits(value, std::back_inserter(words), 64, false);
    return Bits::from_words(static_cast<int>(msb(value)) + 1, words);
}

}  // namespace

TatePairing::TatePairing(const std::shared_ptr<const Field>& field, bool b)
    : curve_(Curve::supersingular(field, b)), extension_(field) {
    const int m = field->degree();
    if (m % 2 == 0) throw Infeasible(fmt::format("the pairing needs an odd m, not {}", m));
    const bool trace_is_negative = (m % 8 == 1 || m % 8 == 7) != b;
    const Integer root = power_of_two((m + 1) / 2);
    const Integer order = power_of_two(m) + 1 + (trace_is_negative ? root : -root);
    order_ = bits_of(order);
    final_exponent_ = bits_of((power_of_two(4 * m) - 1) / order);
}

Quartic TatePairing::line(const Point& first, const Point& second, const Point& q) const {
    // A vertical line has its value in GF(q^2), which the final power takes to 1.
    if (first.infinity || second.infinity) return extension_.one();
    const std::optional<Bits> slope = curve_.slope(first, second);
    if (!slope) return extension_.one();
    // Y + y1 + slope (X + x1), at X = (qx + 1) + s and Y = qy + qx s + t.
    const Field& field = curve_.field();
    const Bits constant = q.y ^ first.y ^ field.multiply(*slope, q.x ^ field.one() ^ first.x);
    return {constant, q.x ^ *slope, field.one(), field.zero()};
}

Quartic TatePairing::pair(const Point& p, const Point& q) const {
    curve_.require_point(p, "(px, py)");
    curve_.require_point(q, "(qx, qy)");
    Quartic value = extension_.one();
    if (q.infinity) return value;
    Point multiple = p;
    const auto step = [&](const Point& addend) {
        value = extension_.multiply(value, line(multiple, addend, q));
        multiple = curve_.add(multiple, addend);
    };
    for (int i = order_.bit_length() - 2; i >= 0; --i) {
        value = extension_.multiply(value, value);
        step(multiple);
        if (order_[i]) step(p);
    }
    return extension_.power(value, final_exponent_);
}

}  // namespace gfsim::arith
