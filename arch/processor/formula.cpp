#include "arch/processor/formula.hpp"

#include <algorithm>

namespace gfsim::arch {

Term operator+(Term a, Term b) {
    return a.formula->apply(Formula::Kind::add, {a, b});
}

Term operator*(Term a, Term b) {
    return a.formula->apply(Formula::Kind::multiply, {a, b});
}

Term square(Term a) {
    return a.formula->apply(Formula::Kind::square, {a});
}

Term inverse(Term a) {
    return a.formula->apply(Formula::Kind::invert, {a});
}

Term Formula::read(const std::string& source, std::vector<std::string> registers) {
    return find_or_add({Kind::read, {}, source, std::move(registers)});
}

void Formula::assign(const std::string& target, Term value) {
    Operation& operation = operations_[value.index];
    if (operation.kind != Kind::read && operation.target.empty()) {
        operation.target = target;
    } else {
        operations_.push_back({.kind = Kind::copy, .operands = {value.index}, .target = target});
    }
}

Term Formula::apply(Kind kind, const std::vector<Term>& operands) {
    std::vector<int> indices;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const std::string& source = operations_[operands[i].index].source;
        const Term other = operands[operands.size() - 1 - i];
        if (source == "zero" && kind == Kind::multiply) return operands[i];
        if (source == (kind == Kind::add ? "zero" : "one")) return other;
        indices.push_back(operands[i].index);
    }
    const bool is_reversed = !std::ranges::is_sorted(indices);
    std::ranges::sort(indices);
    return find_or_add({.kind = kind, .operands = std::move(indices), .is_reversed = is_reversed});
}

std::vector<Formula::Operation> Formula::operations() const {
    std::vector<bool> needed(operations_.size());
    for (std::size_t i = operations_.size(); i-- > 0;) {
        if (!needed[i] && operations_[i].target.empty()) continue;
        needed[i] = true;
        for (const int operand : operations_[i].operands) needed[operand] = true;
    }
    std::vector<Operation> kept;
    std::vector<int> new_index(operations_.size());
    for (std::size_t i = 0; i < operations_.size(); ++i) {
        if (!needed[i]) continue;
        new_index[i] = static_cast<int>(kept.size());
        kept.push_back(operations_[i]);
        for (int& operand : kept.back().operands) operand = new_index[operand];
    }
    return kept;
}

Term Formula::find_or_add(Operation operation) {
    const auto same = std::ranges::find_if(operations_, [&](const Operation& other) {
        return other.kind == operation.kind && other.operands == operation.operands &&
               other.source == operation.source;
    });
    const int index = static_cast<int>(same - operations_.begin());
    if (same == operations_.end()) operations_.push_back(std::move(operation));
    return {this, index};
}

}  // namespace gfsim::arch
