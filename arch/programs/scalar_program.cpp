#include "arch/programs/scalar_program.hpp"

#include <algorithm>

namespace gfsim::arch {
namespace {

/// Lays compiled formulas end to end, and adds the control flow between them.
class Listing {
public:
    explicit Listing(Microcode code) : code_(std::move(code)) {}

    void set_phase(const std::string& phase) { phase_ = phase; }

    /// Appends a formula's steps.
    Listing& run(const std::string& label, const std::string& formula) {
        return append(label, code_.routines.at(formula));
    }

    /// Appends a step that computes nothing.
    Listing& pause(const std::string& label) { return append(label, {Step{}}); }

    Listing& strobe_first(const std::string& name) {
        steps_[first_].strobes.insert(name);
        return *this;
    }

    Listing& strobe_last(const std::string& name) {
        steps_.back().strobes.insert(name);
        return *this;
    }

    /// Adds steps if need be, so that the last one sees the variable's zero flag up to date.
    Listing& settle(const std::string& variable) {
        const auto writes_it = [&](const Step& step) { return step.moves.contains(variable); };
        while (steps_.size() - first_ < 2 ||
               std::any_of(steps_.end() - 2, steps_.end(), writes_it)) {
            steps_.push_back({.phase = phase_});
        }
        return *this;
    }

    /// Ends the routine with its branches, and where to go if none is taken.
    void then(std::vector<Branch> branches, const std::string& otherwise) {
        steps_.back().branches = std::move(branches);
        steps_.back().next = otherwise;
    }

    /// Appends the steps "infinity", which clear the result and finish.
    Listing& answer_infinity() {
        run("infinity", "clear");
        steps_.push_back({.strobes = {"infinity"}, .finishes = true});
        return *this;
    }

    /// Appends the step "finish".
    ScalarProgram finish() {
        steps_.push_back({.label = "finish", .finishes = true});
        return {std::move(steps_), std::move(code_.registers)};
    }

private:
    Listing& append(const std::string& label, Program routine) {
        first_ = steps_.size();
        routine.front().label = label;
        for (Step& step : routine) {
            step.phase = step.awaits.contains("inverter") ? "inversion" : phase_;
            steps_.push_back(std::move(step));
        }
        return *this;
    }

    Microcode code_;
    Program steps_;
    std::size_t first_ = 0;
    std::string phase_ = "loop";
};

/// While Q is infinity, as it is at first, a bit takes one clock, and a one loads P.
void skip_zeros(Listing& list) {
    list.pause("skip")
        .strobe_first("take_bit")
        .then({{"exhausted", "infinity"}, {"next_bit", "load"}}, "skip");
}

}  // namespace

ScalarProgram affine_program(const CurveConstants& curve, const Machine& machine) {
    Listing list(compile(affine_formulas(curve), {"qx", "qy"}, machine));
    // Twice a point with x = 0 is infinity, so the inverter is never given 0.
    const std::vector<Branch> end_of_bit{{"exhausted", "finish"}, {"qx_zero", "skip"}};
    skip_zeros(list);
    list.run("load", "load").settle("qx").then(end_of_bit, "double");
    list.run("double", "double")
        .strobe_first("take_bit")
        .settle("qx")
        .then({{"bit", "compare"}, end_of_bit[0], end_of_bit[1]}, "double");
    list.run("compare", "compare").settle("qx").then({{"qx_zero", "same_x"}}, "add");
    list.run("add", "add").settle("qx").then(end_of_bit, "double");

    // Q = -P gives infinity. For Q = P, the sum is a doubling that takes no bit.
    list.pause("same_x").settle("qy").then({{"qy_zero", "same_point"}}, "skip");
    list.run("same_point", "load").settle("qx").then({{"qx_zero", "skip"}}, "twice");
    list.run("twice", "double").settle("qx").then(end_of_bit, "double");
    return list.answer_infinity().finish();
}

ScalarProgram lopez_dahab_program(const CurveConstants& curve, const Machine& machine) {
    Listing list(compile(lopez_dahab_formulas(curve), {"qx", "qy", "qz"}, machine));
    const Branch exhausted{"exhausted", "convert"};
    skip_zeros(list);
    list.run("load", "load").then({exhausted}, "double");
    list.run("double", "double")
        .strobe_first("take_bit")
        .settle("qz")
        .then({{"qz_zero", "doubled_to_infinity"}, {"bit", "add"}, exhausted}, "double");
    list.run("add", "add").settle("qz").then({{"qz_zero", "same_x"}, exhausted}, "double");
    list.pause("doubled_to_infinity").then({{"bit", "load"}}, "skip");

    // The addition gives Z = 0 for Q = ±P, and X = 0 as well only for Q = P.
    list.pause("same_x").settle("qx").then({{"qx_zero", "same_point"}}, "skip");
    list.run("same_point", "load");
    list.run("twice", "double").settle("qz").then({{"qz_zero", "skip"}, exhausted}, "double");

    list.set_phase("conversion");
    list.run("convert", "convert").then({}, "finish");
    return list.answer_infinity().finish();
}

ScalarProgram montgomery_program(const CurveConstants& curve, const Machine& machine) {
    Listing list(compile(montgomery_formulas(curve), {"qx", "qz", "rx", "rz"}, machine));
    list.set_phase("point_test");
    list.run("test", "test");
    list.set_phase("loop");
    list.run("load", "load").strobe_first("judge");
    list.run("step", "step").strobe_last("take_bit").then({{"last_bit", "convert"}}, "step");

    list.set_phase("conversion");
    return list.run("convert", "convert").run("end", "end").finish();
}

}  // namespace gfsim::arch
