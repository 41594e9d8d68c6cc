// Scalar multiplication on y² + xy = x³ + ax² + b, in a polynomial or a Gaussian normal basis.
//
// Registers feed one to three multipliers, an inverter and a linear unit, which adds or squares in
// one clock. The point formulas are scheduled onto those units for the multiplier's measured
// latency, and the registers and multiplexers are the ones that the schedule needs. Infinity is
// output as x = y = 0, with its flag. The ladder answers so for a point that is off the curve,
// whose multiple would give the scalar away.

#include "arch/assembly.hpp"
#include "arch/blocks/curve_datapath.hpp"
#include "arch/blocks/sources.hpp"
#include "arch/blocks/squarer.hpp"
#include "arch/curve_parameters.hpp"
#include "arch/design.hpp"
#include "arch/programs/scalar_program.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

/// Nothing in the register file stays put for a whole product, so a unit holds its own inputs.
BlockPtr self_contained_unit(const Params& p, const std::string& name) {
    return share(standalone(*build_unit(p, name)));
}

ScalarProgram program_for(const Params& p, const BlockPtr& multiplier) {
    const CurveConstants constants = constant_names(p);
    const Machine machine{p.integer("multipliers"), latency_to_schedule(Circuit(multiplier)) + 1};
    const std::string& coordinates = p.text("coordinates");
    if (coordinates == "affine") return affine_program(constants, machine);
    if (coordinates == "montgomery") return montgomery_program(constants, machine);
    return lopez_dahab_program(constants, machine);
}

class CurveProcessor {
public:
    CurveProcessor(const Params& p, Program program)
        : p_(p),
          m_(p.integer("m")),
          is_normal_(p.basis() == Basis::normal),
          is_ladder_(p.text("coordinates") == "montgomery"),
          sequencer_(c_, std::move(program)) {}

    Block build(const BlockPtr& multiplier, const std::vector<std::string>& register_names) {
        add_scalar();
        sources_ = curve_constants(c_, p_);
        const std::map<std::string, Register> registers = add_registers(register_names);
        if (is_ladder_) {
            add_ladder_choice();
            add_ladder_ending();
        }

        // Any unit may read the result of any other, so all exist before any is connected.
        std::map<std::string, Child> multipliers;
        for (int i = 0; i < p_.integer("multipliers"); ++i) {
            multipliers.emplace(multiplier_name(i), add_unit(multiplier_name(i), multiplier));
        }
        const Child inverter = add_unit("inverter", self_contained_unit(p_, "inverter"));
        for (const auto& [name, unit] : multipliers) {
            unit.connect("a", route(name + "_a")).connect("b", route(name + "_b"));
        }
        inverter.connect("a", inverter_operand());
        add_linear_unit();
        for (const auto& [name, target] : registers) sequencer_.write(name, target, source_finder_);

        const Word infinity =
            is_ladder_ ? conditions_.at("no_result") : sequencer_.level("infinity");
        sequencer_.finish([this](const std::string& name) { return condition(name); });
        c_.output("x", sources_.at("qx"));
        c_.output("y", sources_.at(is_ladder_ ? "rx" : "qy"));
        c_.output("infinity", infinity);
        return c_.finish();
    }

private:
    Word route(const std::string& port) { return sequencer_.route(port, source_finder_); }

    void add_scalar() {
        const Word take = sequencer_.strobe("take_bit");
        if (is_ladder_) {
            const LadderScalar scalar(c_, m_, take);
            conditions_["pick_r"] = scalar.picks_r;
            conditions_["last_bit"] = scalar.at_last_bit;
            return;
        }
        const Section section(c_, "scalar", Role::support);
        const Register scalar = c_.reg("scalar", m_).on_start(c_.input("k", m_));
        const Register taken = c_.reg("bits_taken", ceil_log2(m_ + 1));
        scalar.when(take, shift_up(scalar, 1));
        taken.on_start(0).when(take, increment(taken));
        conditions_["bit"] = c_.reg("taken_bit", 1).when(take, scalar[m_ - 1]);
        conditions_["next_bit"] = scalar[m_ - 1];
        conditions_["exhausted"] = equals(taken, m_);
    }

    std::map<std::string, Register> add_registers(const std::vector<std::string>& names) {
        const Section section(c_, "registers", Role::core);
        sources_["u"] = c_.reg("u", m_).on_start(c_.input("px", m_));
        sources_["v"] = c_.reg("v", m_).on_start(c_.input("py", m_));
        std::map<std::string, Register> registers;
        for (const std::string& name : names) {
            sources_[name] = registers.emplace(name, c_.reg(name, m_)).first->second;
        }
        return registers;
    }

    void add_ladder_choice() {
        const Section section(c_, "routing", Role::support);
        const Word pick_r = conditions_.at("pick_r");
        sources_["picked_x"] = select(pick_r, sources_.at("rx"), sources_.at("qx"));
        sources_["picked_z"] = select(pick_r, sources_.at("rz"), sources_.at("qz"));
        sources_["other_z"] = select(pick_r, sources_.at("qz"), sources_.at("rz"));
    }

    void add_ladder_ending() {
        const Section section(c_, "control", Role::support);
        const Word foreign =
            c_.reg("foreign", 1).when(sequencer_.strobe("judge"), any(sources_.at("qz")));
        conditions_["no_result"] = foreign | condition("picked_z_zero");
        const AffinePoint result = ladder_result(
            {sources_.at("qx"), sources_.at("rx")}, {sources_.at("u"), sources_.at("v")},
            conditions_.at("no_result"), condition("other_z_zero"));
        sources_["result_x"] = result.x;
        sources_["result_y"] = result.y;
    }

    Child add_unit(const std::string& name, const BlockPtr& block) {
        const Child unit = c_.instantiate(name, block);
        unit.connect("start", sequencer_.strobe(name));
        sources_[name] = unit["result"];
        conditions_[name] = unit["done"];
        return unit;
    }

    /// The ladder inverts even when it will not use the result. It then gives the inverter
    /// something other than 0, which not every inverter can take.
    Word inverter_operand() {
        const Word operand = route("inverter_a");
        if (!is_ladder_) return operand;
        const Section section(c_, "control", Role::support);
        return operand | resize(condition("picked_z_zero") | condition("other_z_zero"), m_);
    }

    void add_linear_unit() {
        const Section section(c_, "linear", Role::core);
        const Word a = route("linear_a");
        sources_["sum"] = a ^ route("linear_b");
        sources_["square"] = is_normal_ ? rotate(a, 1) : linear(squaring_map(p_.modulus()), a);
        sources_["linear"] = route("linear");
        c_.probe(ProbeKind::busy, "linear", sequencer_.moving_to("linear"));
    }

    /// A zero flag is made on first use. Its flip-flop keeps the m-input OR off the branch's path.
    Word condition(const std::string& name) {
        Word& bit = conditions_[name];
        if (bit) return bit;
        const Word tested = sources_.at(name.substr(0, name.rfind("_zero")));
        return bit = c_.reg(name, 1).next(is_zero(tested));
    }

    const Params& p_;
    int m_;
    bool is_normal_;
    bool is_ladder_;
    Builder c_{"ecc"};
    Sequencer sequencer_;
    Sources sources_;
    std::map<std::string, Word> conditions_;
    Signals source_finder_ = [this](const std::string& name) { return sources_.at(name); };
};

Block build(const Params& p) {
    const BlockPtr multiplier = self_contained_unit(p, "multiplier");
    ScalarProgram program = program_for(p, multiplier);
    return CurveProcessor(p, std::move(program.steps)).build(multiplier, program.registers);
}

std::vector<Parameter> parameters() {
    return curve_parameters_in_any_basis(
        {choice("coordinates", "the ladder, or double-and-add, whose time gives k away",
                {"montgomery", "lopez-dahab", "affine"}),
         integer("multipliers", "multipliers beside the inverter's own", 1, 3).by_default(2),
         digit_size(), multiplier_unit(),
         unit("inverter", "architecture of the inverter", "inv")
             .by_default("gnb-itoh-tsujii or pb-itoh-tsujii, by basis", [](const Params& p) {
                 return std::string(p.basis() == Basis::normal ? "gnb-itoh-tsujii"
                                                               : "pb-itoh-tsujii");
             })});
}

const Registration registration({
    .name = "ecc",
    .op = "scalar_mul",
    .summary = "Elliptic-curve processor for scalar multiplication on binary curves",
    .source = sources::choi,
    .reconstructed = "The register file, the multiplexers, the schedules and the special cases. "
                     "The Montgomery ladder is López and Dahab's; neither it nor its test of the "
                     "point is in the paper.",
    .parameters = parameters(),
    .build = build,
});

}  // namespace
}  // namespace gfsim::arch
