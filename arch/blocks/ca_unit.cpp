#include "arch/blocks/ca_unit.hpp"

#include <fmt/core.h>

#include <array>

#include "arch/blocks/timer.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

namespace {

using Pair = std::array<Word, 2>;
using Triple = std::array<Word, 3>;

/// Karatsuba's three operands for a + bs.
Triple operands_of(Word a, Word b) {
    return {a, b, a ^ b};
}

/// The two coordinates that come of Karatsuba's three products.
Pair coordinates_of(const Triple& products) {
    return {products[0] ^ products[1], products[0] ^ products[2]};
}

class CaUnit {
public:
    explicit CaUnit(const Params& p)
        : m_(p.integer("m")),
          d_(p.integer("d")),
          steps_(ceil_div(m_, d_)),
          rounds_(p.integer("lanes") == 6 ? 1 : 2),
          f_(p.modulus().exponents),
          timer_(c_, rounds_ * steps_) {}

    Block build() {
        for (int i = 0; i < 4; ++i) loaded_[i] = c_.input(fmt::format("c{}", i), m_);
        const Word w = c_.input("w", m_);
        const Triple parallel = operands_of(w, c_.input("z", m_));
        const Word e = c_.input("e", 1);
        for (int i = 0; i < 4; ++i) held_[i] = c_.held(loaded_[i]);
        e_ = c_.held(e);
        for (int i = 0; i < 3; ++i) {
            rows_[i] =
                shifted_rows(c_.reg(fmt::format("b{}", i), m_).on_start(parallel[i]), f_, d_);
        }

        const Pair high = rounds_ == 1 ? six_lanes() : three_lanes();
        c_.output("o2", high[0] ^ times(e_, held_[0] ^ held_[2]));
        c_.output("o3", high[1] ^ times(e_, held_[1] ^ held_[3]));
        return c_.finish();
    }

private:
    /// Both add the outputs o0 and o1, and return (c2 + c3·s)·(w + zs).
    Pair six_lanes() {
        Triple low = lanes(0, operands_of(loaded_[0], loaded_[1]));
        const Triple high = lanes(3, operands_of(loaded_[2], loaded_[3]));
        // e·c3 is in both o0 and o1, and so is the first product.
        low[0] = low[0] ^ times(e_, held_[3]);
        const Pair sums = coordinates_of(low);
        c_.output("o0", sums[0]);
        c_.output("o1", sums[1] ^ times(e_, held_[2]));
        return coordinates_of(high);
    }

    Pair three_lanes() {
        const Triple second = operands_of(held_[2], held_[3]);
        const Pair sums = coordinates_of(lanes(0, operands_of(loaded_[0], loaded_[1]), &second));
        const Word first_is_done = ~keeps_sum();
        c_.output("o0", c_.reg("h0", m_).when(first_is_done, sums[0]) ^ times(e_, second[1]));
        c_.output("o1", c_.reg("h1", m_).when(first_is_done, sums[1]) ^ times(e_, second[2]));
        return sums;
    }

    /// The accumulators of three lanes, which go on to the `second` operands if there are any.
    Triple lanes(int first_number, const Triple& serial, const Triple* second = nullptr) {
        const int padded = steps_ * d_;
        Triple products;
        for (int i = 0; i < 3; ++i) {
            const Register a = c_.reg(fmt::format("a{}", first_number + i), padded);
            const Register r = c_.reg(fmt::format("r{}", first_number + i), m_).on_start(0);
            a.on_start(resize(serial[i], padded)).next(shift_up(a, d_));
            Word feedback = r;
            if (second != nullptr) {
                a.when(timer_.at(steps_), resize((*second)[i], padded));
                feedback = times(keeps_sum(), r);
            }
            products[i] =
                r.next(dot(a.slice(padded - d_, d_), rows_[i], remainder(feedback, f_, d_)));
        }
        return products;
    }

    /// Low in the first step of the second round.
    Word keeps_sum() {
        const Section control(c_, "control", Role::support);
        if (!keeps_sum_) keeps_sum_ = c_.reg("keeps_sum", 1).on_start(1).next(~timer_.at(steps_));
        return keeps_sum_;
    }

    int m_;
    int d_;
    int steps_;
    int rounds_;
    Divisor f_;
    Builder c_{"ca"};
    Timer timer_;
    std::array<Word, 4> loaded_;
    std::array<Word, 4> held_;
    Word e_;
    Word keeps_sum_;
    /// The shifted copies of w, z and w + z, which two lanes share if there are six.
    std::array<std::vector<Word>, 3> rows_;
};

}  // namespace

Parameter ca_lanes() {
    return integer("lanes", "multipliers in the extension-field multiplier: 6, or 3 used twice", 3,
                   6)
        .by_default(6)
        .worth_trying({3, 6})
        .checked_by([](const Params& p) {
            const int lanes = p.integer("lanes");
            if (lanes % 3 != 0) throw BadInput(fmt::format("lanes: {} is neither 6 nor 3", lanes));
        });
}

Block ca_unit(const Params& params) {
    return CaUnit(params).build();
}

}  // namespace gfsim::arch
