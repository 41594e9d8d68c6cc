#include "arch/programs/compact_program.hpp"

#include <fmt/core.h>

#include <utility>

#include "arch/processor/linear_form.hpp"
#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

class CompactWriter {
public:
    explicit CompactWriter(const std::string& root) : root_(f_.read(root)) {}

    Program write() {
        phase_ = "loop";
        add({{"r1", f_.read("zero")}, {"r2", one_}, {"r3", one_}, {"r4", u_}}, {"exchange"});
        add_loop("bit", [&] { ladder_step(); });

        // With I = 1/(Z·u), x is X·u·I. Fermat's power needs no chain, and so hardly any control.
        phase_ = "inversion";
        add({{"r4", r1_ * u_}, {"r3", r1_}, {"r1", one_}});
        add_loop("power", [&] {
            add({{"r1", r1_ * r4_}});
            add({{"r1", square(r1_)}}, {"count"});
        });

        // u is of the curve, and not of its twist, if u + a + √b/u has the trace 0.
        phase_ = "point_test";
        add({{"r1", r1_ * r3_}, {"r3", r1_}});
        add({{"r1", r1_ * root_}});
        add({{"r4", r1_ * root_ + u_}, {"r1", r3_}}, {"judge"});

        phase_ = "conversion";
        add({{"r1", r1_ * r2_}});
        add({{"r1", r1_ * u_}});
        steps_.push_back({.finishes = true});
        return std::move(steps_);
    }

private:
    /// López and Dahab's formulas, in place: (r4 : r3) becomes the sum, and (r2 : r1) is doubled.
    /// With W = root·Z, the double is ((X + W)²·root : X·W), both squared.
    void ladder_step() {
        add({{"r4", r1_ * r4_}, {"r1", r3_}, {"r3", r1_}});
        add({{"r1", r1_ * r2_}});
        add({{"r4", r1_ * r4_}, {"r1", r1_ + r4_}});
        add({{"r1", square(r1_)}});
        add({{"r4", r1_ * u_ + r4_}, {"r1", r3_}, {"r3", r1_}});

        add({{"r1", r1_ * root_}});
        add({{"r1", r1_ * r2_}, {"r2", r1_ + r2_}});
        add({{"r2", square(r1_)}, {"r1", r2_}});
        add({{"r1", square(r1_)}});
        add({{"r1", r1_ * root_}});
        add({{"r2", square(r1_)}, {"r1", r2_}}, {"exchange", "count"});
    }

    void add_loop(const std::string& label, const std::function<void()>& add_body) {
        const std::size_t first = steps_.size();
        add_body();
        steps_[first].label = label;
        steps_.back().branches = {{"last_" + label, next_label_ = "after_" + label}};
        steps_.back().next = label;
    }

    /// A step that changes nothing, as a product by one, is left out.
    void add(const Assignments& assignments, std::set<std::string> strobes = {}) {
        const LinearStep step = around_unit(assignments, "result");
        const std::pair<std::string, int> squared{"r1", 1};
        if (!step.operands.empty()) {
            require(step.operands[0] == LinearForm{{"r1", 0}} && step.operands.back().size() == 1);
            strobes.insert("times_" + stream_of(*step.operands.back().begin()));
        }
        for (const auto& [target, form] : step.assignments) {
            if (!form.contains({target, 0})) strobes.insert(target + "_drops");
            for (const auto& term : form) {
                if (term == squared) {
                    require(step.operands.empty());
                    strobes.insert({"square", target + "_takes_result"});
                } else if (stream_of(term) != target) {
                    strobes.insert(fmt::format("{}_takes_{}", target, term.first));
                }
            }
        }
        if (strobes.empty()) return;
        steps_.push_back({.label = std::exchange(next_label_, ""),
                          .phase = phase_,
                          .awaits = {"moved"},
                          .strobes = std::move(strobes)});
    }

    static std::string stream_of(const std::pair<std::string, int>& term) {
        require(term.second == 0);
        return term.first;
    }

    static void require(bool fits) {
        if (!fits) throw CircuitError("a step can only multiply r1 by a stream, or square r1");
    }

    Formula f_;
    Term root_;
    Term one_ = f_.read("one");
    Term u_ = f_.read("u");
    Term r1_ = f_.read("r1");
    Term r2_ = f_.read("r2");
    Term r3_ = f_.read("r3");
    Term r4_ = f_.read("r4");
    Program steps_;
    std::string phase_;
    std::string next_label_;
};

}  // namespace

Program compact_program(const std::string& root) {
    return CompactWriter(root).write();
}

}  // namespace gfsim::arch
