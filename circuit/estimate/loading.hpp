#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "circuit/gates/flat_netlist.hpp"

namespace gfsim::circuit {

/// What each net drives, which decides how synthesis builds its driver. Logic that stays inside a
/// block is looked at once for all its instances; only what crosses their boundaries is laid flat.
struct Loading {
    /// The circuit must outlive this.
    explicit Loading(const LoweredCircuit& lowered);

    struct Local {
        /// By net: the inputs that it drives within the block.
        std::vector<std::uint32_t> fan_out;
        /// By gate. An inner gate drives just one other, and neither is an XOR: the two can be one
        /// compound cell, or alternate in polarity without an inverter. A multiplexer that
        /// an inner gate drives counts too, and so does such an OR if it has one load.
        std::vector<std::uint8_t> is_inner;
    };

    const LoweredCircuit& lowered;
    FlatNetlist flat;
    std::vector<Local> variants;
    /// As in Local, by the nets and gates of `flat`.
    std::vector<std::uint32_t> flat_fan_out;
    std::vector<std::uint8_t> flat_is_inner;
};

/// Loading::Local::is_inner for a whole netlist, whose nets have these loads.
std::vector<std::uint8_t> inner_gates(const FlatNetlist& flat,
                                      const std::vector<std::uint32_t>& fan_out);

/// From a figure for each flat net: by variant and net, the greatest among its instances.
template <typename Figure>
std::vector<std::vector<Figure>> latest_in_variants(const Loading& loading,
                                                    const std::vector<Figure>& by_flat_net) {
    std::vector<std::vector<Figure>> by_variant;
    by_variant.reserve(loading.variants.size());
    for (const Loading::Local& local : loading.variants)
        by_variant.emplace_back(local.fan_out.size());
    for (int instance = 0; instance < loading.flat.nets.size(); ++instance) {
        const std::vector<Net>& nets = loading.flat.nets[instance];
        std::vector<Figure>& local = by_variant[loading.lowered.variant_index(instance)];
        for (Net net = 0; net < nets.size(); ++net)
            local[net] = std::max(local[net], by_flat_net[nets[net]]);
    }
    return by_variant;
}

}  // namespace gfsim::circuit
