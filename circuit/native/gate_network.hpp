#pragma once

#include <functional>
#include <span>
#include <vector>

#include "circuit/native/assembler.hpp"

namespace gfsim::circuit::native {

/// The code of a network: a subroutine, which all instances of its block share. The nets are bits
/// in memory, and a vector computes 32 gates of one run.
class GateNetwork {
public:
    GateNetwork(Assembler& code, const engine::NetworkPlan& plan);

    void write_call(Value input, Limb* out);
    /// Once, after the program.
    void write_subroutine();

private:
    /// Writes the code that puts the next so many bits into the register.
    using WordWriter = std::function<void(int bits, const Xbyak::Reg32& word)>;

    void write_words(std::uint8_t* out, int bits, const WordWriter& write_word);
    /// A byte for each net, which is all ones if that is high.
    void gather(std::span<const Net> nets, const Xbyak::Ymm& into);
    void write_gates(GateKind kind, const Net* inputs, int count, const Xbyak::Reg32& word);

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
