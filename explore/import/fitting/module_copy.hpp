#pragma once

#include <vector>

#include "circuit/builder.hpp"
#include "explore/import/fitting/roles.hpp"

namespace gfsim::explore {

/// A module's gates and flip-flops, as networks and registers of a block.
class ModuleCopy {
public:
    /// What to make of that which the module leaves open.
    struct Choices {
        /// A reset gives the control flip-flops their initial values, and with this the others too.
        bool initialises_data = true;
        /// Each use of an undefined bit gets its own bit of the protocol's noise. Otherwise it is
        /// zero, or whatever the other side of a multiplexer has that control steers.
        bool undefined_is_noise = false;

        std::string noise_port() const { return undefined_is_noise ? "undefined" : ""; }
    };

    ModuleCopy(circuit::Builder& builder, const Pinout& pinout, Choices choices);

    void drive(const Pin& input, circuit::Word value);
    /// Call it once, after all inputs are driven. `power_up` is high when initial values are due.
    void copy(circuit::Word power_up);
    circuit::Word read(const Pin& output);

private:
    /// A bit of a word of the block.
    struct Place {
        circuit::Word word;
        int bit = 0;
    };
    struct Register {
        circuit::Register value;
        std::vector<const Module::FlipFlop*> bits;
        bool is_initialised;
    };

    void resolve_undefined();
    bool is_noise(circuit::Net net) const { return noise_ && net == undefined_net; }
    std::vector<Register> declare_registers();
    void copy_gates(const std::vector<Register>& registers);
    void copy_group(const std::vector<circuit::Net>& gates, const std::vector<circuit::Net>& exits);
    void update(const Register& reg, circuit::Word power_up);
    circuit::Word word_of(const std::vector<circuit::Net>& nets);
    void place(const std::vector<circuit::Net>& nets, circuit::Word word);

    circuit::Builder& c_;
    const Pinout& pinout_;
    const Module& module_;
    Choices choices_;
    NetRoles roles_;
    std::vector<circuit::Gate> gates_;
    std::vector<Place> places_;
    /// By net: a bit for each driven input that it depends on within a clock.
    std::vector<std::uint64_t> ports_;
    int driven_inputs_ = 0;
    circuit::Word noise_;
    int used_noise_bits_ = 0;
};

/// Letters, digits and _, as a block needs its names.
std::string as_identifier(std::string_view name);

}  // namespace gfsim::explore
