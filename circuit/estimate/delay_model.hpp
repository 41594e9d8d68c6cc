#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "circuit/estimate/gate_figures.hpp"

namespace gfsim::circuit {

/// The most inputs that a cell drives by itself; a net with more gets a tree of buffers.
constexpr std::uint32_t max_unbuffered_fan_out = 10;

/// The inputs that a net drives.
struct NetLoad {
    /// The longest way from any of them to the end of the clock period.
    double latest_ns = 0;
    float total_pf = 0;
    /// The same, with each input halved for every doubling of a buffer tree that it can wait.
    float urgent_pf = 0;

    bool is_empty() const { return total_pf == 0 && latest_ns == 0; }
};

/// A cell's delay grows with its load, until buffers take over. Synthesis hangs the inputs that
/// have the least time nearest to the root of a buffer tree, so the tree costs the latest of them
/// the logarithm of `urgent_pf`, not of the total. That is Kraft's inequality.
class DelayModel {
public:
    struct Cell {
        /// Of an ordinary gate, and of an inner one.
        std::array<double, 2> own_ns;
        float input_pf;
        float limit_pf;
        double delay_ns_per_pf;
    };

    explicit DelayModel(const CellTechnology& technology);

    const Cell& gate(GateKind kind) const { return gates_[static_cast<std::size_t>(kind)]; }
    const Cell& flip_flop() const { return flip_flop_; }
    double in_xor_inputs(double load_pf) const { return load_pf / gate(GateKind::xor2).input_pf; }

    static NetLoad input_of(const Cell& cell, double remaining_ns) {
        return {remaining_ns, cell.input_pf, cell.input_pf};
    }

    void add(NetLoad& load, const NetLoad& more) const {
        const double latest_ns = std::max(load.latest_ns, more.latest_ns);
        load = {latest_ns, load.total_pf + more.total_pf,
                load.urgent_pf * urgency(latest_ns - load.latest_ns) +
                    more.urgent_pf * urgency(latest_ns - more.latest_ns)};
    }

    static bool is_buffered(const Cell& driver, const NetLoad& load, std::uint32_t fan_out) {
        return fan_out > 1 && (fan_out > max_unbuffered_fan_out || load.total_pf > driver.limit_pf);
    }

    /// From the driver's inputs to the latest of its loads.
    double delay_ns(const Cell& driver, bool is_inner, const NetLoad& load,
                    std::uint32_t fan_out) const {
        const double own_ns = driver.own_ns[is_inner ? 1 : 0];
        if (!is_buffered(driver, load, fan_out))
            return own_ns + driver.delay_ns_per_pf * load.total_pf;
        // Buffers are added until the root is within the limit, which leaves it about half full.
        const double root_pf = std::min(load.total_pf, driver.limit_pf) / 2;
        return own_ns + driver.delay_ns_per_pf * root_pf + tree_ns(load);
    }

private:
    /// Halves with each doubling's worth of slack, and is linear in between. It is made from the
    /// bits of a float, because exp2 would be most of a sweep's timing.
    float urgency(double slack_ns) const {
        constexpr double max_halvings = 60;
        constexpr int exponent_bias = 127;
        constexpr int exponent_unit = 1 << 23;
        const double halvings = std::min(max_halvings, slack_ns * doublings_per_ns_);
        return std::bit_cast<float>(exponent_bias * exponent_unit -
                                    static_cast<std::int32_t>(halvings * exponent_unit));
    }

    double tree_ns(const NetLoad& load) const {
        return doubling_ns_ * std::log2(std::max(1.0, in_xor_inputs(load.urgent_pf)));
    }

    /// By GateKind.
    std::array<Cell, gate_figures.size()> gates_{};
    Cell flip_flop_;
    double doubling_ns_;
    double doublings_per_ns_;
};

}  // namespace gfsim::circuit
