#pragma once

#include <memory>
#include <vector>

#include "models/transport.hpp"

namespace gfsim::models {

struct BusOptions {
    int width_bits = 32;
    int latency_cycles = 0;
    sc_core::sc_time clock_period{1, sc_core::SC_NS};
    int beat_cycles = 1;
};

/// From one initiator to several targets, of which number i starts at i * registers::span_bytes.
/// A transaction holds the bus for its latency and then `beat_cycles` for each beat of data.
class Bus : public Target {
public:
    Bus(const sc_core::sc_module_name& name, int targets, const BusOptions& options = {});

    /// To bind to the target.
    tlm::tlm_initiator_socket<>& port(int target) { return ports_.at(target)->socket; }

    void b_transport(Payload& payload, sc_core::sc_time& delay) override;
    unsigned transport_dbg(Payload& payload) override;

private:
    void serve_request(Payload& payload) override;
    sc_core::sc_time occupancy(unsigned bytes) const;
    /// Makes the address relative to its target. If there is none, sets the error and gives null.
    Initiator* route(Payload& payload);

    BusOptions options_;
    std::vector<std::unique_ptr<Initiator>> ports_;
    /// By the length in bytes, for short transactions.
    std::vector<sc_core::sc_time> occupancies_;
};

}  // namespace gfsim::models
