#pragma once

#include <cstdint>

#include "arch/blocks/step_counter.hpp"

namespace gfsim::arch {

/// The operands of A^P·B^Q in a normal basis, with P and Q of one width N.
struct Powers {
    circuit::Word a;
    circuit::Word b;
    circuit::Word p;
    circuit::Word q;
    /// If not zero, B is rot(A, this), and needs no register.
    int b_rotation = 0;
};

/// The registers and selectors for A^P·B^Q = Π W_e, where W_e is rot(1, A, B or D, e) as bit e of
/// neither exponent, P, Q or both is set. Step 0 must compute D = A·B. Each later step moves on
/// by `stride` factors, so that a selector's rotation is fixed wiring.
class PowerFactors {
public:
    /// The factors from N up to `count` are 1. `product` is the result of the multiplier.
    PowerFactors(circuit::Builder& builder, StepCounter& steps, const Powers& inputs,
                 circuit::Word product, int stride, int count);

    /// High when step 0 is done, and low when the others are.
    circuit::Word after_first_step() const { return after_first_step_; }
    /// A selector that gives W_(s·stride + offset) when step s is done, if that factor is among
    /// the first `count`.
    circuit::Word at(std::int64_t offset) const;

private:
    circuit::Builder& c_;
    circuit::Word after_first_step_;
    circuit::Word a_;
    circuit::Word b_;
    circuit::Word d_;
    circuit::Word p_;
    circuit::Word q_;
};

}  // namespace gfsim::arch
