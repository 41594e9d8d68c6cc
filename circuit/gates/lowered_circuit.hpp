#pragma once

#include <vector>

#include "circuit/circuit.hpp"
#include "circuit/gates/gate_counts.hpp"
#include "circuit/gates/netlist.hpp"

namespace gfsim::circuit {

/// A block under one pattern of constant inputs and used outputs.
struct Variant {
    const Block* block;
    Pins pins;
    /// Without unused gates, and with identical ones merged. Unused sinks are unused_net.
    Netlist netlist;
    /// So many gates, the first, lead to an output or a child. The rest feed only the block's own
    /// flip-flops, so their timing is the same in every instance.
    std::size_t boundary_gates = 0;
    /// By section, before and after merging.
    std::vector<GateCounts> described;
    std::vector<GateCounts> merged;
    int instances = 0;
    /// For each clock gate that has been set apart as a cell, the flip-flops that it clocks. Their
    /// enables are sinks too, after those of the flip-flops.
    std::vector<int> gated_flip_flops;
};

/// A bit in one instance's own numbering.
struct LocalNet {
    int instance;
    Net net;
};

/// A circuit as gates, still hierarchical: instances that are alike share one netlist.
class LoweredCircuit {
public:
    /// The circuit must outlive this.
    explicit LoweredCircuit(const Circuit& circuit);

    const Circuit& circuit() const { return circuit_; }
    const std::vector<Variant>& variants() const { return variants_; }
    int variant_index(int instance) const { return variant_of_[instance]; }
    const Variant& variant(int instance) const { return variants_[variant_of_[instance]]; }

    /// By one that has the same pins, and computes the same.
    void replace_variant(std::size_t index, Variant variant) {
        variants_[index] = std::move(variant);
    }

private:
    const Circuit& circuit_;
    std::vector<Variant> variants_;
    std::vector<int> variant_of_;
};

/// One of an instance's sinks.
struct LocalSink {
    int instance;
    std::uint32_t sink;
};

/// The sink on the other side of a port, for a net that is a child's output or an input of any
/// instance but the top. `pins_of(instance)` gives the Pins of that instance's block.
template <typename PinsOf>
LocalSink across_port(const Circuit& circuit, LocalNet at, const PinsOf& pins_of) {
    const Circuit::Instance& instance = circuit.instances()[at.instance];
    const Pins& pins = pins_of(at.instance);
    if (at.net < pins.inputs.back()) {
        const std::uint32_t first = pins_of(instance.parent).child_inputs[instance.index_in_parent];
        return {instance.parent, first + at.net - first_input_net};
    }
    const int child = item_at(pins.child_outputs, at.net);
    return {instance.children[child], at.net - pins.child_outputs[child]};
}

}  // namespace gfsim::circuit
