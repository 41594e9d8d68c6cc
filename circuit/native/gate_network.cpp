#include "circuit/native/gate_network.hpp"

#include <algorithm>
#include <array>

#include "base/integers.hpp"
#include "circuit/native/byte_gather.hpp"

namespace gfsim::circuit::native {

using namespace Xbyak::util;

// The first limb holds the constants, and the inputs follow. Each run begins a byte.
GateNetwork::GateNetwork(Assembler& code, const engine::NetworkPlan& plan)
    : code_(code),
      plan_(plan),
      end_byte_(static_cast<int>(sizeof(Limb)) * (1 + words_for(plan.input_bits))),
      result_(code.arena().limbs(words_for(static_cast<int>(plan.outputs.size())))) {
    int bytes = end_byte_ + half_vector_bytes;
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
        // What the last word has too much belongs to later gates.
        write_words(reinterpret_cast<std::uint8_t*>(values_) + end_byte_, gates,
                    [&, kind = kind](int count, const Xbyak::Reg32& word) {
                        write_gates(kind, inputs, count, word);
                        inputs += std::ptrdiff_t{count} * engine::NetworkPlan::inputs_of(kind);
                    });
        for (int i = 0; i < gates; ++i) places_.push_back(8 * end_byte_ + i);
        end_byte_ += ceil_div(gates, 8);
    }
    std::span<const Net> rest = plan_.outputs;
    write_words(reinterpret_cast<std::uint8_t*>(result_), static_cast<int>(rest.size()),
                [&](int count, const Xbyak::Reg32& word) {
                    gather(rest.first(count), ymm0);
                    code_.vpmovmskb(word, ymm0);
                    code_.keep_only(word.cvt64(), low_ones(count));
                    rest = rest.subspan(count);
                });
    code_.ret();
}

// Stores come several at a time, since a load may have to wait for each one before it.
void GateNetwork::write_words(std::uint8_t* out, int bits, const WordWriter& write_word) {
    const std::array words{eax, ecx, edx, esi, r8d, r9d, r10d};
    while (bits > 0) {
        std::size_t held = 0;
        for (; held < words.size() && bits > 0; bits -= vector_bytes)
            write_word(std::min(bits, vector_bytes), words[held++]);
        for (const Xbyak::Reg32& word : std::span(words).first(held)) {
            code_.mov(dword[code_.near(out)], word);
            out += sizeof(std::uint32_t);
        }
    }
}

void GateNetwork::gather(std::span<const Net> nets, const Xbyak::Ymm& into) {
    std::vector<Pick> picks(nets.size());
    std::array<std::uint8_t, vector_bytes> bits{};
    for (int i = 0; i < nets.size(); ++i) {
        const int place = places_[nets[i]];
        picks[i] = {reinterpret_cast<const std::uint8_t*>(values_) + place / 8, into.getIdx(), i};
        bits[i] = 1U << (place % 8);
    }
    gather_bytes(code_, std::move(picks), into.getIdx(), into.getIdx() + 1);
    code_.vmovdqa(ymm3, code_.constant(bits));
    code_.vpand(into, into, ymm3);
    code_.vpcmpeqb(into, into, ymm3);
}

void GateNetwork::write_gates(GateKind kind, const Net* inputs, int count,
                              const Xbyak::Reg32& word) {
    const int stride = engine::NetworkPlan::inputs_of(kind);
    std::array<Net, vector_bytes> nets{};
    for (int side = 0; side < (kind == GateKind::inverter ? 1 : stride); ++side) {
        for (int i = 0; i < count; ++i) nets[i] = inputs[i * stride + side];
        gather(std::span(nets).first(count), Xbyak::Ymm(side));
    }
    if (kind == GateKind::and2) code_.vpand(ymm0, ymm0, ymm1);
    if (kind == GateKind::xor2) code_.vpxor(ymm0, ymm0, ymm1);
    if (kind == GateKind::or2) code_.vpor(ymm0, ymm0, ymm1);
    if (kind == GateKind::mux2) code_.vpblendvb(ymm0, ymm2, ymm1, ymm0);
    code_.vpmovmskb(word, ymm0);
    if (kind == GateKind::inverter) code_.not_(word);
}

}  // namespace gfsim::circuit::native
