#include "circuit/native/gate_network.hpp"

#include <algorithm>
#include <array>

#include "base/integers.hpp"
#include "circuit/native/bit_gather.hpp"
#include "circuit/native/byte_gather.hpp"

namespace gfsim::circuit::native {

using namespace Xbyak::util;

// The first limb holds the constants, and the inputs follow. Each run begins a byte.
GateNetwork::GateNetwork(Assembler& code, const engine::NetworkPlan& plan)
    : code_(code),
      plan_(plan),
      end_byte_(static_cast<int>(sizeof(Limb)) * (1 + words_for(plan.input_bits))),
      result_(code.arena().limbs(words_for(static_cast<int>(plan.outputs.size())))) {
    int bytes = end_byte_ + static_cast<int>(sizeof(Limb));
    for (const engine::NetworkPlan::Run& run : plan.runs) bytes += ceil_div(run.gates, 8);
    values_ = code.arena().limbs(words_for(8 * bytes));
    values_[0] = Limb{1} << high_net;
    for (int net = 0; net < first_input_net; ++net) places_.push_back(net);
    for (int bit = 0; bit < plan.input_bits; ++bit) places_.push_back(64 + bit);
}

void GateNetwork::write_call(Value input, Limb* out) {
    code_.copy_limbs(input.limbs, values_ + 1, input.limb_count());
    code_.call(entry_);
    code_.copy_limbs(result_, out, words_for(static_cast<int>(plan_.outputs.size())));
}

void GateNetwork::write_subroutine() {
    code_.L(entry_);
    const Net* inputs = plan_.inputs;
    for (const auto [kind, gates] : plan_.runs) {
        // What the last limb has too much belongs to later gates.
        write_limbs(reinterpret_cast<std::uint8_t*>(values_) + end_byte_, gates,
                    [&, kind = kind](int count) {
                        write_gates(kind, inputs, count);
                        inputs += std::ptrdiff_t{count} * engine::NetworkPlan::inputs_of(kind);
                    });
        for (int i = 0; i < gates; ++i) places_.push_back(8 * end_byte_ + i);
        end_byte_ += ceil_div(gates, 8);
    }
    const Net* outputs = plan_.outputs.data();
    write_limbs(reinterpret_cast<std::uint8_t*>(result_), static_cast<int>(plan_.outputs.size()),
                [&](int count) {
                    gather(outputs, count, 1, rax);
                    outputs += count;
                });
    code_.ret();
}

// Stores come several at a time, since a load may have to wait for each one before it.
void GateNetwork::write_limbs(std::uint8_t* out, int bits, const LimbWriter& write_limb) {
    while (bits > 0) {
        int held = bit_gather_vectors;
        for (; bits > 64 && held < gather_vectors; bits -= 64) {
            write_limb(64);
            code_.vmovq(Xbyak::Xmm(held++), rax);
        }
        write_limb(std::min(bits, 64));
        bits -= 64;
        for (int i = bit_gather_vectors; i <= held; ++i, out += sizeof(Limb)) {
            const Xbyak::Address limb = qword[code_.near(out)];
            i < held ? code_.vmovq(limb, Xbyak::Xmm(i)) : code_.mov(limb, rax);
        }
    }
}

void GateNetwork::gather(const Net* nets, int count, int stride, const Xbyak::Reg64& into) {
    std::vector<int> places(count);
    for (int i = 0; i < count; ++i) places[i] = places_[nets[i * stride]];
    gather_bits(code_, values_, places, into);
}

void GateNetwork::write_gates(GateKind kind, const Net* inputs, int count) {
    const int stride = engine::NetworkPlan::inputs_of(kind);
    const std::array sides{rax, rdx, rsi};
    for (int side = 0; side < (kind == GateKind::inverter ? 1 : stride); ++side)
        gather(inputs + side, count, stride, sides[side]);
    switch (kind) {
    case GateKind::and2:
        return code_.and_(rax, rdx);
    case GateKind::xor2:
        return code_.xor_(rax, rdx);
    case GateKind::or2:
        return code_.or_(rax, rdx);
    case GateKind::inverter:
        return code_.not_(rax);
    case GateKind::mux2:
        code_.xor_(rdx, rsi);
        code_.and_(rax, rdx);
        return code_.xor_(rax, rsi);
    }
}

}  // namespace gfsim::circuit::native
