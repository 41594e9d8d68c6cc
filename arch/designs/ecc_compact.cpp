// The smallest scalar multiplication on y² + xy = x³ + ax² + b: a Montgomery ladder that gives x
// only, in a polynomial basis.
//
// Five field registers, the scalar and the base point all shift by d bits a clock, highest digit
// first, so that whatever chooses between them is only d bits wide. Only r1 can stand still. With
// q = ⌈m/d⌉, a step is one of the first two passes, and then the third:
//
//     product   q clocks    result ← result·t^d + digit·r1  mod f
//     square    2q clocks   result ← result·t^d + half of r1's digit, spread out  mod f
//     move      q clocks    result shifts out, and r1 to r4 take sums of streams

#include <algorithm>
#include <array>

#include "arch/blocks/curve_datapath.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/curve_parameters.hpp"
#include "arch/design.hpp"
#include "arch/programs/compact_program.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

/// Bit i is the trace of t^i, by Newton's identities for the power sums of the modulus's roots.
Bits traces_of_basis(const arith::Modulus& modulus) {
    const int m = modulus.degree();
    Bits traces(m, m % 2);
    for (int i = 1; i < m; ++i) {
        for (const int exponent : modulus.exponents) {
            const int below_top = m - exponent;
            if (below_top == 0 || below_top > i) continue;
            if (below_top == i ? i % 2 == 1 : traces[i - below_top]) traces.flip(i);
        }
    }
    return traces;
}

class CompactProcessor {
public:
    explicit CompactProcessor(const Params& p)
        : p_(p),
          curve_(curve_of(p)),
          m_(p.integer("m")),
          d_(p.integer("d")),
          q_(ceil_div(m_, d_)),
          n_(q_ * d_),
          sequencer_(c_, compact_program(curve_.b() == curve_.field().one() ? "one" : "root")) {}

    Block build() {
        add_pass_control();
        const Word exchanges = add_scalar();
        const std::vector<Register> registers = add_streams();
        const Register result = c_.reg("result", n_);
        streams_["result"] = top_digit(result);

        std::vector<Word> taken;
        taken.reserve(registers.size());
        for (const char* name : register_names) taken.push_back(digit_for(name));
        add_multiplier(registers[0], result, add_point_test(taken[3]));
        for (std::size_t i = 0; i < registers.size(); ++i) {
            const Section routing(c_, "routing", Role::support);
            const Word next = shifted(registers[i], select(exchanges, taken[i ^ 2], taken[i]));
            i == 0 ? registers[i].when(is_moving_ | in_second_half_, next)
                   : registers[i].next(next);
        }

        sequencer_.finish([this](const std::string& name) { return conditions_.at(name); });
        c_.output("x", resize(registers[0], m_));
        return c_.finish();
    }

private:
    static constexpr std::array register_names{"r1", "r2", "r3", "r4"};

    Word top_digit(Word word) const { return word.slice(n_ - d_, d_); }
    Word shifted(Word word, Word digit) const { return resize(concat({digit, word}), n_); }

    void add_pass_control() {
        const Section control(c_, "control", Role::support);
        const Register moving = c_.reg("moving", 1);
        const Register second_half = c_.reg("second_half", 1);
        const Register position = c_.reg("position", std::max(1, ceil_log2(q_)));
        is_moving_ = moving;
        is_squaring_ = times(sequencer_.level("square"), ~moving);
        in_second_half_ = second_half.on_start(0).next(times(is_squaring_, ~second_half));
        position_ = position;
        at_last_digit_ = equals(position, q_ - 1);

        const Word digit_ends = ~is_squaring_ | second_half;
        const Word pass_ends = times(digit_ends, at_last_digit_);
        position.when(c_.start() | pass_ends, 0).when(digit_ends, increment(position));
        moving.on_start(1).when(pass_ends, ~moving);
        conditions_["moved"] = times(moving, at_last_digit_);

        const Register count = c_.reg("count", ceil_log2(2 * m_ - 1));
        count.on_start(0).when(sequencer_.strobe("count"), increment(count));
        conditions_["last_bit"] = equals(count, m_ - 1);
        conditions_["last_power"] = equals(count, 2 * m_ - 2);
    }

    /// The scalar goes round like the rest, which spares it an enable. A pass in which it is fed
    /// from one place lower shifts it by a bit. Gives whether the two points change places now.
    Word add_scalar() {
        const Section section(c_, "scalar", Role::support);
        const Word k = c_.input("k", m_);
        const Register scalar = c_.reg("scalar", n_).on_start(place(k, n_ - m_, n_));
        const Word gains_a_bit = times(sequencer_.level("count"), is_moving_);
        const Word next =
            shifted(scalar, select(gains_a_bit, top_digit(shift_up(scalar, 1)), top_digit(scalar)));
        scalar.next(next);
        const Word lower_bit = times(~conditions_.at("last_bit"), next[n_ - 2]);
        const Word differs = c_.reg("bits_differ", 1)
                                 .on_start(k[m_ - 1])
                                 .when(sequencer_.acting(), next[n_ - 1] ^ lower_bit);
        return times(times(sequencer_.level("exchange"), is_moving_), differs);
    }

    std::vector<Register> add_streams() {
        const Section section(c_, "registers", Role::core);
        const Register u = c_.reg("u", n_).on_start(resize(c_.input("px", m_), n_));
        streams_["u"] = top_digit(u.next(rotate(u, d_)));
        streams_["one"] = resize(at_last_digit_, d_);
        streams_["root"] =
            constant_stream(curve_.field().square_root(curve_.field().square_root(curve_.b())));
        std::vector<Register> registers;
        for (const char* name : register_names)
            streams_[name] = top_digit(registers.emplace_back(c_.reg(name, n_)));
        return registers;
    }

    Word constant_stream(const Bits& value) {
        const Section section(c_, "constants", Role::support);
        std::vector<Bits> digits;
        for (Bits rest = value.resized(n_); std::ssize(digits) < q_;) {
            rest = rest.rotated(d_);
            digits.push_back(rest.resized(d_));
        }
        return rom(position_, std::move(digits));
    }

    /// The sum of the streams whose strobe, which is the prefix and their name, is high.
    Word chosen_streams(const std::string& prefix) {
        std::vector<Word> terms;
        for (const auto& [name, digit] : streams_)
            terms.push_back(times(sequencer_.level(prefix + name), digit));
        return sum(terms);
    }

    Word digit_for(const std::string& name) {
        const Section routing(c_, "routing", Role::support);
        const Word drops = times(sequencer_.level(name + "_drops"), is_moving_);
        return times(~drops, streams_.at(name)) ^
               times(is_moving_, chosen_streams(name + "_takes_"));
    }

    /// Gives whether P has been found not to be on the curve.
    Word add_point_test(Word digit) {
        const Bits traces = traces_of_basis(p_.modulus());
        const Word counted_bits = digit & constant_stream(traces);
        const Section section(c_, "point_test", Role::support);
        std::vector<Word> terms{
            times(at_last_digit_, c_.constant(1, (traces & curve_.a()).popcount() % 2))};
        for (int i = 0; i < d_; ++i) terms.push_back(counted_bits[i]);
        const Register foreign = c_.reg("foreign", 1).on_start(0);
        return foreign.when(times(sequencer_.level("judge"), is_moving_), foreign ^ sum(terms));
    }

    void add_multiplier(Word r1, const Register& result, Word is_foreign) {
        std::vector<int> spread_bits(std::size_t{2} * d_, -1);
        for (int i = 0; i < d_; ++i) spread_bits[std::size_t{2} * i] = i;
        Word digit;
        Word half;
        {
            const Section routing(c_, "routing", Role::support);
            const Word spread = gather(streams_.at("r1"), spread_bits);
            digit = times(~(is_moving_ | is_foreign), chosen_streams("times_"));
            half = times(is_squaring_,
                         select(in_second_half_, spread.slice(0, d_), spread.slice(d_, d_)));
        }
        const Word total =
            carryless_product(resize(r1, m_), digit, concat({half, resize(result, m_)}))
                .named("total");
        // In a move, what leaves at the top is not reduced, and so the register empties.
        const Word overflow = total.slice(m_, d_);
        const Word reduced = remainder(concat({resize(total, m_), times(~is_moving_, overflow)}),
                                       p_.modulus().exponents);
        result.next(resize(concat({reduced, times(is_moving_, overflow)}), n_));
    }

    const Params& p_;
    arith::Curve curve_;
    int m_;
    int d_;
    int q_;
    /// The width of every register: m, rounded up to whole digits.
    int n_;
    Builder c_{"ecc_compact"};
    Sequencer sequencer_;
    Word is_moving_;
    Word is_squaring_;
    /// Of a digit that is being squared.
    Word in_second_half_;
    Word position_;
    Word at_last_digit_;
    Sources streams_;
    Sources conditions_;
};

std::vector<Parameter> parameters() {
    constexpr int widest_worth_trying = 32;
    std::vector<Parameter> all = curve_parameters();
    all.push_back(digit_size().by_default(1).worth_trying([](const Params& p) {
        std::vector<int> sizes = even_shares(p.integer("m"));
        std::erase_if(sizes, [](int d) { return d > widest_worth_trying; });
        return sizes;
    }));
    all.push_back(optimize().by_default(true));
    return all;
}

const Registration registration({
    .name = "ecc-compact",
    .op = "scalar_mul_x",
    .summary = "Small elliptic-curve processor: an x-only ladder in five shift registers",
    .source = sources::lopez_dahab,
    .reconstructed = "The paper gives the formulas. The datapath, its schedule and the test of the "
                     "point are gfsim's.",
    .parameters = parameters(),
    .build = [](const Params& p) { return CompactProcessor(p).build(); },
});

}  // namespace
}  // namespace gfsim::arch
