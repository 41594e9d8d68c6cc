#pragma once

#include <functional>
#include <vector>

#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// The code of a network: a subroutine, which all instances of its block share. The nets are bits
/// in memory, and a register computes 64 gates of one run.
class GateNetwork {
public:
    GateNetwork(Assembler& code, const engine::NetworkPlan& plan);

    void write_call(Value input, Limb* out);
    /// Once, after the program.
    void write_subroutine();

private:
    /// Writes the code that puts the next so many bits into rax.
    using LimbWriter = std::function<void(int bits)>;

    void write_limbs(std::uint8_t* out, int bits, const LimbWriter& write_limb);
    void gather(const Net* nets, int count, int stride, const Xbyak::Reg64& into);
    /// Leaves their outputs in rax.
    void write_gates(GateKind kind, const Net* inputs, int count);

    Assembler& code_;
    const engine::NetworkPlan& plan_;
    /// By net: its bit of `values_`.
    std::vector<int> places_;
    int end_byte_;
    Limb* values_;
    Limb* result_;
    Xbyak::Label entry_;
};

}  // namespace gfsim::circuit::native
