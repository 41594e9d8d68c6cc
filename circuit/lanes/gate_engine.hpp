#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/bits.hpp"
#include "base/isa.hpp"
#include "circuit/lanes/compiler.hpp"

namespace gfsim::circuit {

/// Simulates hundreds of operand streams at once, gate by gate: each is one bit, a lane, of a
/// vector. Ports are numbered as in the top block, registers as in Circuit::registers().
/// Everything starts at zero.
class GateEngine {
public:
    enum class Keep : std::uint8_t { ports_and_registers, every_net };

    /// The netlist must be whole, and outlive the engine.
    explicit GateEngine(const FlatNetlist& flat, Keep keep = Keep::ports_and_registers,
                        Isa isa = active_isa());

    int lanes() const { return 64 * limbs_per_slot_; }

    void set_reset(bool high);
    /// In every lane.
    void set_input(int port, const Bits& value);
    void set_input(int port, int lane, const Bits& value);
    /// One bit of an input in every lane, for writing in place.
    std::span<std::uint64_t> input_lanes(int port, int bit);

    /// Of a one-bit input: in every lane, or in the first lanes.
    void set_level(int port, bool high) { set_input(port, Bits(1, high ? 1 : 0)); }
    void set_level(int port, std::span<const std::uint64_t> lanes);
    /// Of a one-bit output.
    std::span<const std::uint64_t> level(int port) {
        return net_lanes(flat_.outputs[port].front());
    }

    /// One rising clock edge.
    void step();

    /// A net in every lane, for the present registers and inputs. It must be one that is kept.
    std::span<const std::uint64_t> net_lanes(Net net);
    Bits output(int port, int lane);
    /// Flip-flops that were dropped read as zero.
    Bits register_value(int index, int lane);

private:
    struct alignas(lanes::wide_slot_bytes) Line {
        std::uint64_t limbs[lanes::wide_slot_bytes / 8];
    };

    std::span<std::uint64_t> slot(std::uint32_t index);
    bool value(Net net, int lane);
    void settle();

    const FlatNetlist& flat_;
    lanes::Runner runner_ = lanes::run_portable;
    int limbs_per_slot_;
    lanes::Program program_;
    std::vector<Line> memory_;
    bool settled_ = false;
};

}  // namespace gfsim::circuit
