#include "models/transport.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"

namespace gfsim::models {

using sc_core::sc_time;

sc_time checked_period(const sc_time& period) {
    if (period != sc_core::SC_ZERO_TIME) return period;
    throw BadInput(
        fmt::format("the clock period rounds to 0 at SystemC's time resolution of {}: lengthen "
                    "it, or give sc_set_time_resolution a finer one",
                    sc_core::sc_get_time_resolution().to_string()));
}

Target::Target(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(*this);
    SC_THREAD(serve_requests);
    sensitive << requests_.get_event();
    dont_initialize();
}

tlm::tlm_sync_enum Target::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                           sc_time& delay) {
    if (phase == tlm::END_RESP) {
        end_response(payload, delay);
        return tlm::TLM_COMPLETED;
    }
    if (phase == tlm::BEGIN_REQ) {
        if (payload.has_mm()) payload.acquire();
        requests_.notify(payload, delay);
    }
    return tlm::TLM_ACCEPTED;
}

bool Target::get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& region) {
    region.init();
    region.allow_read_write();  // in a refusal, this names what is refused
    return false;
}

void Target::serve_request(Payload& payload) {
    sc_time delay;
    b_transport(payload, delay);
    wait(delay);
}

void Target::serve_requests() {
    for (;; wait()) {
        while (Payload* payload = requests_.get_next_transaction()) {
            tlm::tlm_phase phase = tlm::END_REQ;
            sc_time delay;
            socket->nb_transport_bw(*payload, phase, delay);
            serve_request(*payload);
            respond(*payload);
        }
    }
}

void Target::respond(Payload& payload) {
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_time delay;
    if (socket->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED) {
        end_response(payload, delay);
    }
    wait(response_ended_);
}

void Target::end_response(Payload& payload, const sc_time& delay) {
    if (payload.has_mm()) payload.release();
    response_ended_.notify(delay);
}

Initiator::Initiator(const char* name) : socket(name) {
    socket.bind(*this);
}

void Initiator::exchange(Payload& payload, sc_time delay) {
    if (payload.has_mm()) payload.acquire();
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    const tlm::tlm_sync_enum reply = socket->nb_transport_fw(payload, phase, delay);
    if (reply == tlm::TLM_COMPLETED || (reply == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP)) {
        sc_core::wait(delay);
    } else {
        sc_core::wait(response_began_);
    }
    if (reply != tlm::TLM_COMPLETED) {
        phase = tlm::END_RESP;
        delay = sc_core::SC_ZERO_TIME;
        socket->nb_transport_fw(payload, phase, delay);
        if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
    }
    if (payload.has_mm()) payload.release();
}

tlm::tlm_sync_enum Initiator::nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& phase,
                                              sc_time& delay) {
    if (phase == tlm::BEGIN_RESP) response_began_.notify(delay);
    return tlm::TLM_ACCEPTED;
}

}  // namespace gfsim::models
