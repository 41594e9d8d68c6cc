#include "circuit/engine/limb_kernels.hpp"
#include "circuit/engine/product_kernels.hpp"
#include "circuit/engine/sliding_kernel.hpp"

namespace gfsim::circuit::engine {
namespace {

/// Gives the inputs of the gates that follow.
template <GateKind kind>
const Net* run_gates(const Net* inputs, const std::uint8_t* values,
                     std::span<std::uint8_t> outputs) {
    constexpr bool is_mux = kind == GateKind::mux2;
#pragma GCC unroll 8
    for (std::uint8_t& output : outputs) {
        const std::uint64_t value =
            output_of(kind, values[inputs[0]], values[inputs[1]], is_mux ? values[inputs[2]] : 0);
        output = static_cast<std::uint8_t>(kind == GateKind::inverter ? value & 1 : value);
        inputs += NetworkPlan::inputs_of(kind);
    }
    return inputs;
}

[[gnu::noinline]] const Instruction* run_network(const Instruction* in) {
    using enum GateKind;
    constexpr std::array by_kind{run_gates<and2>, run_gates<xor2>, run_gates<or2>,
                                 run_gates<inverter>, run_gates<mux2>};
    const NetworkPlan plan = *static_cast<const NetworkPlan*>(in->plan);
    std::uint8_t* value = plan.values + first_input_net;
    const Limb* const operand = in->a;
    for (std::size_t bit = 0; bit < plan.input_bits; ++bit)
        *value++ = operand[bit / 64] >> (bit % 64) & 1;
    const Net* inputs = plan.inputs;
    for (const auto [kind, gates] : plan.runs) {
        inputs =
            by_kind[static_cast<std::size_t>(kind)](inputs, plan.values, {value, value + gates});
        value += gates;
    }
    for (std::size_t limb = 0; limb < in->limbs; ++limb) {
        Limb bits = 0;
        for (std::size_t bit = std::min(plan.outputs.size(), 64 * limb + 64); bit > 64 * limb;
             --bit)
            bits = bits << 1 | plan.values[plan.outputs[bit - 1]];
        in->out[limb] = bits;
    }
    return in->next;
}

template <int N>
[[gnu::always_inline]] inline const Instruction* execute(const Instruction* in) {
    switch (in->kind) {
    case KernelKind::branch:
        return branch(in);
    case KernelKind::tally:
        return tally(in);
    case KernelKind::watch:
        return watch(in);
    case KernelKind::select:
        return select<N>(in);
    case KernelKind::copy:
        return copy<N>(in);
    case KernelKind::reverse:
        return reverse(in);
    case KernelKind::bitwise_xor:
        return bitwise<N, KernelKind::bitwise_xor>(in);
    case KernelKind::bitwise_and:
        return bitwise<N, KernelKind::bitwise_and>(in);
    case KernelKind::bitwise_or:
        return bitwise<N, KernelKind::bitwise_or>(in);
    case KernelKind::combine:
        return combine<N>(in);
    case KernelKind::equals:
        return equals(in);
    case KernelKind::less:
        return less(in);
    case KernelKind::increment:
        return increment<N>(in);
    case KernelKind::rom:
        return rom<N>(in);
    case KernelKind::table:
        return table<N>(in);
    case KernelKind::gather:
        return gather(in);
    case KernelKind::dot:
        return dot<N>(in);
    case KernelKind::ring:
        return ring<N>(in);
    case KernelKind::carryless:
        return carryless<N>(in);
    case KernelKind::short_carryless:
        return short_carryless(in);
    case KernelKind::sliding:
        return sliding<N>(in);
    case KernelKind::network:
        return run_network(in);
    }
    return nullptr;
}

template <int N>
[[gnu::noinline]] const Instruction* execute_wide(const Instruction* in) {
    return execute<N>(in);
}

template <int Least = 2, int Most = max_unrolled_limbs>
const Instruction* execute_unrolled(const Instruction* in) {
    if constexpr (Least == Most) {
        return execute_wide<Least>(in);
    } else {
        constexpr int middle = (Least + Most) / 2;
        return in->limbs <= middle ? execute_unrolled<Least, middle>(in)
                                   : execute_unrolled<middle + 1, Most>(in);
    }
}

}  // namespace

// Kernels are reached by comparisons, and this file is built without jump tables. Where indirect
// jumps are guarded against Spectre, as on many virtual machines, each would be mispredicted.
void interpret(const Instruction* first) {
    for (const Instruction* in = first; in != nullptr;) {
        if (in->kind == KernelKind::branch) {
            in = branch(in);
        } else if (in->limbs == 1) {
            in = execute<1>(in);
        } else {
            in = in->limbs <= max_unrolled_limbs ? execute_unrolled(in) : execute_wide<0>(in);
        }
    }
}

}  // namespace gfsim::circuit::engine
