#pragma once

#include <string>
#include <vector>

namespace gfsim::arch {

class Formula;

/// A field element in a formula.
struct Term {
    Formula* formula;
    int index;
};

Term operator+(Term a, Term b);
Term operator*(Term a, Term b);
Term square(Term a);
Term inverse(Term a);

/// Straight-line field arithmetic from registers to registers, with no word of units or clocks.
/// Equal terms are computed once, and the sources named "zero" and "one" are folded away.
class Formula {
public:
    enum class Kind { read, copy, add, square, multiply, invert };

    struct Operation {
        Kind kind;
        /// Earlier operations.
        std::vector<int> operands;
        /// For a read: its signal, and the registers that must keep their values for it.
        std::string source;
        std::vector<std::string> registers;
        /// The register that ends up with the result, if any.
        std::string target;
        /// Whether its operands were first written in the other order.
        bool is_reversed = false;
    };

    /// A register, as it is before the formula; or a constant, by its name.
    Term read(const std::string& source) { return read(source, {source}); }
    /// A signal that the datapath derives from registers. If there are two, it is the second where
    /// the loop's condition is high, and else the first.
    Term read(const std::string& source, std::vector<std::string> registers);
    /// All assignments take effect together, after every read.
    void assign(const std::string& target, Term value);

    Term apply(Kind kind, const std::vector<Term>& operands);
    const Operation& operation(int index) const { return operations_[index]; }
    /// Those that an assignment needs.
    std::vector<Operation> operations() const;

private:
    Term find_or_add(Operation operation);

    std::vector<Operation> operations_;
};

}  // namespace gfsim::arch
