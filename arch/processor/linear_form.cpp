#include "arch/processor/linear_form.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

class Expander {
public:
    explicit Expander(const std::string& unit) : unit_(unit) {}

    LinearStep run(const Assignments& assignments) {
        for (const auto& [target, value] : assignments) step_.assignments[target] = form_of(value);
        return std::move(step_);
    }

private:
    LinearForm form_of(Term term) {
        LinearForm form;
        add_to(term, 0, form);
        return form;
    }

    void add_to(Term term, int squarings, LinearForm& form) {
        using Kind = Formula::Kind;
        const Formula::Operation& operation = term.formula->operation(term.index);
        if (operation.kind == Kind::read || operation.kind == Kind::multiply ||
            operation.kind == Kind::invert) {
            if (operation.kind != Kind::read) take_unit(term);
            const std::pair item(operation.kind == Kind::read ? operation.source : unit_,
                                 squarings);
            if (item.first != "zero" && form.erase(item) == 0) form.insert(item);
            return;
        }
        for (const int operand : operation.operands)
            add_to({term.formula, operand}, squarings + (operation.kind == Kind::square ? 1 : 0),
                   form);
    }

    void take_unit(Term term) {
        if (on_unit_ == term.index) return;
        if (on_unit_ >= 0) throw CircuitError("a step has two operations for its unit");
        on_unit_ = term.index;
        const Formula::Operation& operation = term.formula->operation(term.index);
        for (const int operand : operation.operands)
            step_.operands.push_back(form_of({term.formula, operand}));
        if (operation.is_reversed) std::ranges::reverse(step_.operands);
    }

    const std::string& unit_;
    int on_unit_ = -1;
    LinearStep step_;
};

}  // namespace

LinearStep around_unit(const Assignments& assignments, const std::string& unit) {
    return Expander(unit).run(assignments);
}

}  // namespace gfsim::arch
