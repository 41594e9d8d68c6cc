#include "models/bus.hpp"

#include <string>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "models/register_map.hpp"

namespace gfsim::models {

Bus::Bus(const sc_core::sc_module_name& name, int targets, const BusOptions& options)
    : Target(name), options_(options) {
    checked_period(options.clock_period);
    if (options.width_bits < 1 || options.latency_cycles < 0 || options.beat_cycles < 1) {
        throw BadInput(
            "a bus needs a width of at least 1 bit, a latency of at least 0, and at least 1 clock "
            "for a beat");
    }
    for (int i = 0; i < targets; ++i) {
        ports_.push_back(std::make_unique<Initiator>(("port_" + std::to_string(i)).c_str()));
    }
    constexpr unsigned tabulated_bytes = 128;
    while (occupancies_.size() <= tabulated_bytes)
        occupancies_.push_back(occupancy(occupancies_.size()));
}

void Bus::b_transport(Payload& payload, sc_core::sc_time& delay) {
    delay += occupancy(payload.get_data_length());
    if (Initiator* port = route(payload)) port->b_transport(payload, delay);
}

void Bus::serve_request(Payload& payload) {
    wait(occupancy(payload.get_data_length()));
    if (Initiator* port = route(payload)) port->exchange(payload);
}

unsigned Bus::transport_dbg(Payload& payload) {
    Initiator* port = route(payload);
    return port != nullptr ? port->transport_dbg(payload) : 0;
}

inline sc_core::sc_time Bus::occupancy(unsigned bytes) const {
    if (bytes < occupancies_.size()) return occupancies_[bytes];
    const auto beats = ceil_div<std::int64_t>(8 * std::int64_t{bytes}, options_.width_bits);
    return clocks(options_.latency_cycles + beats * options_.beat_cycles, options_.clock_period);
}

inline Initiator* Bus::route(Payload& payload) {
    const std::uint64_t target = payload.get_address() / registers::span_bytes;
    if (target >= ports_.size()) {
        payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
        return nullptr;
    }
    payload.set_address(payload.get_address() % registers::span_bytes);
    return ports_[target].get();
}

}  // namespace gfsim::models
