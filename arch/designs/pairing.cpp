// The reduced Tate pairing on y² + y = x³ + x + b over GF(2^m), for odd m, in a polynomial basis.
// The result is c0 + c1·s + c2·t + c3·st. Both algorithms give the same value.
//
// The CA unit and multiplier 1 have the digit size d, multiplier 2 has d2, and the Itoh-Tsujii
// inverter d3. Every operand and every value written back is a sum of registers, results and their
// squares, chosen by a multiplexer. With ρ the CA unit's latency plus the overhead, the loop takes
// m rounds of ρ clocks in Algorithm 1 and (m + 3)/2 in Algorithm 2.

#include <fmt/core.h>

#include <algorithm>

#include "arch/blocks/ca_unit.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/squarer.hpp"
#include "arch/design.hpp"
#include "arch/programs/pairing_program.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

constexpr int least_overhead = 2;
constexpr int default_squarers = 4;

class PairingProcessor {
public:
    explicit PairingProcessor(const Params& p)
        : p_(p),
          m_(p.integer("m")),
          squaring_(squaring_map(p.modulus())),
          program_(pairing_program(p)),
          sequencer_(c_, program_.steps) {}

    Block build() {
        c_.start();
        powers_["one"] = {c_.constant(m_, 1)};
        const std::map<std::string, Register> registers = add_registers();
        add_ca_unit();
        add_unit("multiplier_1", "pb-digit-serial", {{"d", setting("d")}});
        if (!p_.flag("lean")) add_unit("multiplier_2", "pb-digit-serial", {{"d", setting("d2")}});
        add_unit("inverter", "pb-itoh-tsujii",
                 {{"d", setting("d3")}, {"squarers", setting("squarers")}});
        for (const auto& [name, target] : registers) sequencer_.write(name, target, source_finder_);
        add_counters();
        sequencer_.finish([this](const std::string& name) { return conditions_.at(name); });
        for (int i = 0; i < 4; ++i) {
            c_.output(fmt::format("c{}", i), registers.at(fmt::format("c_{}", i)));
        }
        return c_.finish();
    }

private:
    std::string setting(const char* name) const { return to_text(*p_.find(name)); }

    Word route(const std::string& port) { return sequencer_.route(port, source_finder_); }

    std::map<std::string, Register> add_registers() {
        const Section section(c_, "registers", Role::core);
        std::vector<std::string> names{"alpha", "beta", "u",   "v",  "theta",
                                       "c_0",   "c_1",  "c_2", "c_3"};
        if (p_.integer("algorithm") == 2) names.insert(names.end(), {"y_0", "y_1", "y_2", "y_3"});
        std::map<std::string, Register> registers;
        for (const std::string& name : names) {
            powers_[name] = {registers.emplace(name, c_.reg(name, m_)).first->second};
        }
        for (const auto& [input, name] :
             {std::pair{"px", "alpha"}, {"py", "beta"}, {"qx", "v"}, {"qy", "u"}}) {
            registers.at(name).on_start(c_.input(input, m_));
        }
        return registers;
    }

    Child instantiate(const std::string& name, const BlockPtr& block) {
        const Child unit = c_.instantiate(name, block);
        unit.connect("start", sequencer_.strobe(name));
        conditions_[name] = unit["done"];
        return unit;
    }

    void add_ca_unit() {
        const Child ca = instantiate("ca", share(ca_unit(p_)));
        const auto connect_held = [&](const std::string& port, Word value) {
            ca.connect(port, value).connect(port + "_held", value);
        };
        for (int i = 0; i < 4; ++i) {
            connect_held(fmt::format("c{}", i), route(fmt::format("ca_c{}", i)));
            powers_[fmt::format("o{}", i)] = {ca[fmt::format("o{}", i)]};
        }
        connect_held("e", sequencer_.level("ca_e"));
        ca.connect("w", route("ca_w")).connect("z", route("ca_z"));
    }

    void add_unit(const std::string& name, const std::string& architecture, Settings settings) {
        settings["poly"] = setting("poly");
        settings["optimize"] = setting("optimize");
        const BlockPtr block = arch::build(resolve(architecture, settings));
        const Child unit = instantiate(name, block);
        for (const Block::Port& port : block->inputs) {
            if (port.name != "start") unit.connect(port.name, route(name + "_" + port.name));
        }
        powers_[name] = {unit["result"]};
    }

    void add_counters() {
        const Section control(c_, "control", Role::support);
        if (!program_.counts.empty()) {
            int highest = 0;
            for (const auto& entry : program_.counts) highest = std::max(highest, entry.second);
            const Register count = c_.reg("count", ceil_log2(highest + 1));
            count.when(c_.start() | sequencer_.level("clear_count"), 0)
                .when(sequencer_.strobe("count"), increment(count));
            for (const auto& [name, value] : program_.counts)
                conditions_[name] = equals(count, value);
        }
        if (const int rest = p_.integer("overhead") - least_overhead; rest > 0) {
            const Register waited = c_.reg("waited", ceil_log2(rest + 1));
            waited.when(sequencer_.acting(), 0).next(increment(waited));
            conditions_["rested"] = equals(waited, rest);
        }
    }

    Word source(const std::string& name) {
        Word& word = sources_[name];
        if (word) return word;
        std::vector<Word> terms;
        for (const auto& [signal, squarings] : program_.sources.at(name)) {
            const Section squarers(c_, "squarers", Role::core);
            std::vector<Word>& powers = powers_.at(signal);
            while (powers.size() <= squarings) powers.push_back(linear(squaring_, powers.back()));
            terms.push_back(powers[squarings]);
        }
        const Section adders(c_, "adders", Role::core);
        return word = terms.empty() ? c_.zeros(m_) : sum(terms);
    }

    const Params& p_;
    int m_;
    LinearMap squaring_;
    PairingProgram program_;
    Builder c_{"pairing"};
    Sequencer sequencer_;
    /// Each signal, and after it the taps of its cascade of squarers.
    std::map<std::string, std::vector<Word>> powers_;
    std::map<std::string, Word> sources_;
    std::map<std::string, Word> conditions_;
    Signals source_finder_ = [this](const std::string& name) { return source(name); };
};

void require_odd_degree(const Params& p) {
    if (p.integer("m") % 2 == 0) {
        throw Infeasible(fmt::format("m={} is even; the pairing needs an odd m", p.integer("m")));
    }
}

Parameter smaller_digit(const char* name, const char* help, int divisor) {
    return integer(name, help, 1, arith::max_degree)
        .by_default(fmt::format("d/{}, rounded up", divisor),
                    [divisor](const Params& p) { return ceil_div(p.integer("d"), divisor); })
        .worth_trying([](const Params& p) { return even_shares(p.integer("m")); })
        .at_most_m();
}

const Registration registration({
    .name = "pairing",
    .op = "pairing",
    .summary = "Tate-pairing accelerator for supersingular binary curves",
    .source = sources::shu,
    .reconstructed = "The registers, the multiplexers and the schedule. Algorithm 2's final power "
                     "is extended to every m and b, and the lean variant is not in the paper.",
    .parameters =
        {field_degree().checked_by(require_odd_degree), modulus(),
         integer("b", "the constant of the curve y^2 + y = x^3 + x + b", 0, 1)
             .by_default(1)
             .defining_function(),
         integer("algorithm", "1 makes m passes; 2 half as many, and a longer final power", 1, 2)
             .by_default(1),
         flag("lean", "leave out multiplier 2, and give its work to the other units"), digit_size(),
         smaller_digit("d2", "digit size of multiplier 2", 4)
             .only_when("lean=false", [](const Params& p) { return !p.flag("lean"); }),
         smaller_digit("d3", "digit size of the inverter's multiplier", 2), ca_lanes(),
         integer("squarers", "squarings in one clock", 1, arith::max_degree)
             .by_default(default_squarers),
         integer("overhead", "clocks of a round beside its digit steps", least_overhead, 1000)
             .by_default(least_overhead)
             .not_searched()},
    .build = [](const Params& p) { return PairingProcessor(p).build(); },
});

}  // namespace
}  // namespace gfsim::arch
