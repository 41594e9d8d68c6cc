// The fastest scalar multiplication on y² + xy = x³ + ax² + b: a Montgomery ladder whose passes
// overlap, in a polynomial or a Gaussian normal basis.
//
// Sums, squarings and the scalar's choice are chained between the multipliers and the registers.
// The inversion runs on the same multipliers, and on a power unit: a register before a cascade of
// squarers. The ports and the special cases are those of `ecc`'s ladder.

#include <fmt/core.h>

#include <algorithm>

#include "arch/assembly.hpp"
#include "arch/blocks/curve_datapath.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/squarer.hpp"
#include "arch/curve_parameters.hpp"
#include "arch/design.hpp"
#include "arch/processor/chained_microcode.hpp"
#include "arch/processor/microcode.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

/// A pass has six products, so a seventh multiplier could have no work in it.
constexpr int max_multipliers = 6;
/// A sum, a squaring and a multiplexer follow the multiplier's last stage.
constexpr int levels_after_product = 5;

class PipelinedProcessor {
public:
    PipelinedProcessor(const Params& p, ChainedMicrocode code)
        : p_(p),
          m_(p.integer("m")),
          code_(std::move(code)),
          sequencer_(c_, code_.steps, Sequencer::Selection::one_hot),
          scalar_(c_, m_, sequencer_.strobe("next_pass")),
          sources_(curve_constants(c_, p)) {}

    Block build(const TimedUnit& multiplier) {
        c_.note(fmt::format("{} clocks a bit; a product takes {}, and one can start every {}",
                            code_.period_clocks, multiplier.latency_clocks,
                            multiplier.interval_clocks));
        const std::map<std::string, Register> registers = add_registers();
        // Any unit may read the result of any other, so all exist before any is connected.
        std::map<std::string, Child> units;
        for (int i = 0; i < p_.integer("multipliers"); ++i) {
            const std::string name = multiplier_name(i);
            sources_[name] =
                units.emplace(name, c_.instantiate(name, multiplier.block)).first->second["result"];
        }
        add_power_unit();

        for (const auto& [name, unit] : units) {
            unit.connect("a", route(name + "_a")).connect("b", route(name + "_b"));
            unit.connect("start", sequencer_.strobe(name));
        }
        for (const auto& [name, target] : registers) sequencer_.write(name, target, source_finder_);

        add_outputs();
        const Word waited = code_.longest_wait_clocks > 1 ? add_timer() : Word();
        sequencer_.finish([&](const std::string& name) {
            return name == "waited" ? waited : scalar_.at_last_bit;
        });
        return c_.finish();
    }

private:
    Word route(const std::string& port) { return sequencer_.route(port, source_finder_); }

    std::map<std::string, Register> add_registers() {
        const Section section(c_, "registers", Role::core);
        sources_["u"] = c_.reg("u", m_).on_start(c_.input("px", m_));
        sources_["v"] = c_.reg("v", m_).on_start(c_.input("py", m_));
        std::map<std::string, Register> registers;
        for (const std::string& name : code_.registers)
            sources_[name] = registers.emplace(name, c_.reg(name, m_)).first->second;
        return registers;
    }

    void add_power_unit() {
        const auto uses_it = [](const Step& step) { return step.moves.contains("power"); };
        if (std::ranges::none_of(code_.steps, uses_it)) return;
        const Section section(c_, "registers", Role::core);
        const Register power = c_.reg("power", m_);
        sources_["power"] = power;
        power.next(route("power"));
    }

    void add_outputs() {
        const Section section(c_, "ending", Role::support);
        const auto result = [&](const std::string& name) { return source(code_.results.at(name)); };
        const auto was_zero = [&](const std::string& name) {
            return c_.reg(name + "_zero", 1).when(sequencer_.strobe(name), is_zero(result(name)));
        };
        const Word is_on_curve = was_zero("equation");
        const Word has_none = was_zero("picked_z") | ~is_on_curve;
        const AffinePoint point =
            ladder_result({result("qx"), result("rx")}, {source("u"), source("v")}, has_none,
                          was_zero("other_z"));
        c_.output("x", point.x);
        c_.output("y", point.y);
        c_.output("infinity", has_none);
    }

    /// From a flip-flop: high in the last clock of a step that waits.
    Word add_timer() {
        const Section section(c_, "control", Role::support);
        const int width = ceil_log2(code_.longest_wait_clocks);
        const Word last_but_one = sequencer_.route("wait", [&](const std::string& clocks) {
            return c_.constant(width, std::stoi(clocks) - 2);
        });
        const Word step_ends = c_.start() | sequencer_.acting();
        const Register count = c_.reg("wait_count", width);
        count.when(step_ends, 0).next(increment(count));
        return c_.reg("waited", 1).when(step_ends, 0).next(is_zero(count ^ last_but_one));
    }

    Word source(const std::string& name) {
        if (const auto known = sources_.find(name); known != sources_.end()) return known->second;
        const ChainedMicrocode::Chain& chain = code_.chains.at(name);
        const Word first = source(chain.operands.front());
        const Word second = source(chain.operands.back());
        if (chain.kind == Dataflow::Kind::choice) {
            const Section section(c_, "routing", Role::support);
            return sources_[name] = select(scalar_.picks_r, second, first);
        }
        const bool is_sum = chain.kind == Dataflow::Kind::sum;
        const Section section(c_, is_sum ? "adders" : "squarers", Role::core);
        if (is_sum) return sources_[name] = first ^ second;
        if (p_.basis() == Basis::normal) return sources_[name] = rotate(first, chain.squarings);
        return sources_[name] = linear(squaring_, first);
    }

    const Params& p_;
    int m_;
    LinearMap squaring_ = squaring_map(p_.modulus());
    ChainedMicrocode code_;
    Builder c_{"ecc_pipelined"};
    Sequencer sequencer_;
    LadderScalar scalar_;
    Sources sources_;
    Signals source_finder_ = [this](const std::string& name) { return source(name); };
};

bool is_polynomial(const Params& p) {
    return p.basis() == Basis::polynomial;
}

Block build(const Params& p) {
    const TimedUnit multiplier =
        assemble_timed_unit(find_architecture(p.text("multiplier")), unit_params(p, "multiplier"),
                            levels_after_product);
    const ChainedMachine machine{.m = p.integer("m"),
                                 .multipliers = p.integer("multipliers"),
                                 .product_clocks = multiplier.latency_clocks,
                                 .interval_clocks = multiplier.interval_clocks,
                                 .squarers = is_polynomial(p) ? p.integer("squarers") : 0};
    return PipelinedProcessor(p, compile(ladder_loop(constant_names(p)), machine))
        .build(multiplier);
}

bool multiplier_takes_digits(const Params& p) {
    if (!p.has("multiplier")) return !is_polynomial(p);
    return find_architecture(p.text("multiplier")).find_parameter("d") != nullptr;
}

const Registration registration({
    .name = "ecc-pipelined",
    .op = "scalar_mul",
    .summary = "Fast elliptic-curve processor: a modulo-scheduled ladder on pipelined multipliers",
    .source = sources::lopez_dahab,
    .reconstructed = "The paper gives the formulas. The datapath, its schedule and the test of the "
                     "point are gfsim's.",
    .parameters = curve_parameters_in_any_basis(
        {integer("multipliers", "multipliers, which also do the inversion", 1, max_multipliers)
             .by_default(3)
             .worth_trying({1, 2, 3}),
         digit_size()
             .optional("the multiplier's")
             .only_when("the multiplier has a d", multiplier_takes_digits),
         multiplier_unit().by_default("gnb-dl-pipo or pb-karatsuba, by basis",
                                      [](const Params& p) {
                                          return std::string(is_polynomial(p) ? "pb-karatsuba"
                                                                              : "gnb-dl-pipo");
                                      }),
         integer("squarers", "squarings in one clock of the inversion", 1, 64)
             .by_default(4)
             .worth_trying({1, 2, 3, 4, 5, 8, 10})
             .only_when("basis=pb", is_polynomial),
         optimize().by_default(true)}),
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
