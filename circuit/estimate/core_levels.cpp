#include "circuit/estimate/core_levels.hpp"

namespace gfsim::circuit {
namespace {

/// All levels in the upper half, and XOR levels in the lower, so that the greater is the deeper.
using Levels = std::uint64_t;
constexpr int all_levels_shift = 32;

Levels levels_after(const Gate& gate, const Block& block, const std::vector<Levels>& levels) {
    constexpr Levels one = Levels{1} << all_levels_shift;
    static constexpr std::array<Levels, 5> by_kind{one, one + 1};

    const auto [a, b, c] = gate.inputs;
    return std::max({levels[a], levels[b], levels[c]}) +
           (gate.is_core(block) ? by_kind[static_cast<std::size_t>(gate.kind)] : 0);
}

}  // namespace

CoreLevels core_levels(const Loading& loading) {
    const FlatNetlist& flat = loading.flat;
    std::vector<Levels> flat_levels(flat.net_count());
    Levels deepest = 0;
    for (std::size_t i = 0; i < flat.gates.size(); ++i) {
        const Block& block = *loading.lowered.variant(flat.gate_instances[i]).block;
        flat_levels[flat.first_gate + i] = levels_after(flat.gates[i], block, flat_levels);
        deepest = std::max(deepest, flat_levels[flat.first_gate + i]);
    }
    std::vector<std::vector<Levels>> levels = latest_in_variants(loading, flat_levels);
    for (std::size_t index = 0; index < levels.size(); ++index) {
        const Variant& variant = loading.lowered.variants()[index];
        for (std::size_t i = variant.boundary_gates; i < variant.netlist.gates.size(); ++i) {
            const Levels own =
                levels_after(variant.netlist.gates[i], *variant.block, levels[index]);
            levels[index][variant.pins.first_gate() + i] = own;
            deepest = std::max(deepest, own);
        }
    }
    const auto xor_levels = static_cast<int>(static_cast<std::uint32_t>(deepest));
    return {static_cast<int>(deepest >> all_levels_shift) - xor_levels, xor_levels};
}

}  // namespace gfsim::circuit
