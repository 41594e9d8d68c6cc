#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include "circuit/bus/steps.hpp"

namespace gfsim::circuit {

/// Carries out steps on a block that is on a bus, each straight after the one before. The engine is
/// as for a Driver, and has set_input(port, bits) and output(port) too.
template <typename Engine>
class BusMaster {
public:
    /// Both must outlive this.
    BusMaster(const Block& top, Engine& engine)
        : top_(top), bus_(*top.protocol.bus), engine_(engine) {
        if (!bus_.is_axi()) return;
        set("s_axi_bready", 1);
        set("s_axi_rready", 1);
    }

    std::int64_t edges() const { return edges_; }
    bool is_idle() const { return is_idle_; }
    /// What came of the last step.
    const BusStep& outcome() const { return step_; }
    bool irq() { return get("irq") != 0; }

    /// Sets the inputs for the step's first clock.
    void begin(const BusStep& step) {
        step_ = step;
        first_edge_ = edges_;
        is_idle_ = false;
        if (step.kind == BusStep::Kind::reset) engine_.set_reset(true);
        if (step.kind != BusStep::Kind::write && step.kind != BusStep::Kind::read) return;
        set(!bus_.is_axi() ? "paddr" : is_write() ? "s_axi_awaddr" : "s_axi_araddr", step.address);
        if (is_write()) {
            set(bus_.is_axi() ? "s_axi_wdata" : "pwdata", step.value);
            set(bus_.is_axi() ? "s_axi_wstrb" : "pstrb", step.strobes);
        }
        if (!bus_.is_axi()) set("pwrite", is_write() ? 1 : 0);
        request(1);
    }

    /// At least one edge of the step, and at most `limit`.
    void advance(std::int64_t limit) {
        if (step_.kind == BusStep::Kind::await_irq) {
            await_irq(limit);
        } else if (step_.kind == BusStep::Kind::reset) {
            edge();
            engine_.set_reset(false);
            is_idle_ = true;
        } else if (bus_.is_axi()) {
            clock_axi();
        } else {
            clock_apb();
        }
    }

    const BusStep& run(const BusStep& step) {
        for (begin(step); !is_idle_;) advance(std::numeric_limits<std::int64_t>::max());
        return step_;
    }

    /// One edge, between steps too.
    void edge() {
        engine_.step();
        ++edges_;
    }

private:
    bool is_write() const { return step_.kind == BusStep::Kind::write; }

    void set(std::string_view name, std::uint64_t value) {
        const int port = top_.input_index(name);
        engine_.set_input(port, Bits(top_.width(top_.inputs[port].node), value));
    }
    std::uint64_t get(std::string_view name) {
        const Bits value = engine_.output(top_.output_index(name));
        return value.words().front();
    }

    void request(std::uint64_t level) {
        set(!bus_.is_axi() ? "psel" : is_write() ? "s_axi_awvalid" : "s_axi_arvalid", level);
        if (bus_.is_axi() && is_write()) set("s_axi_wvalid", level);
    }

    /// The register file has a time-out of its own, so this gives up only if nothing was started.
    void await_irq(std::int64_t limit) {
        const std::int64_t end = first_edge_ + bus_.max_latency_cycles + 2;
        edge();
        if constexpr (requires { engine_.step_until(0, limit); }) {
            edges_ +=
                engine_.step_until(top_.output_index("irq"), std::min(limit - 1, end - edges_));
        }
        step_.value = edges_ - first_edge_;
        is_idle_ = irq() || edges_ == end;
    }

    /// The response is looked at in the first clock of the next step, whose edge takes it.
    void clock_axi() {
        const bool is_taken = get(is_write() ? "s_axi_awready" : "s_axi_arready") != 0;
        edge();
        if (!is_taken) return;
        step_.is_refused = get(is_write() ? "s_axi_bresp" : "s_axi_rresp") != 0;
        if (!is_write()) step_.value = get("s_axi_rdata");
        request(0);
        is_idle_ = true;
    }

    void clock_apb() {
        is_idle_ = edges_ > first_edge_ && get("pready") != 0;
        if (is_idle_) step_.is_refused = get("pslverr") != 0;
        if (is_idle_ && !is_write()) step_.value = get("prdata");
        edge();
        set("penable", is_idle_ ? 0 : 1);
        if (is_idle_) request(0);
    }

    const Block& top_;
    const BusInterface& bus_;
    Engine& engine_;
    BusStep step_{};
    bool is_idle_ = true;
    std::int64_t edges_ = 0;
    std::int64_t first_edge_ = 0;
};

}  // namespace gfsim::circuit
