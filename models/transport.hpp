#pragma once

#include <tlm_utils/peq_with_get.h>

#include <cstdint>
#include <systemc>
#include <tlm>

// The two ends of the TLM-2.0 base protocol, so that a model need only say what a transaction does.

namespace gfsim::models {

using Payload = tlm::tlm_generic_payload;

inline sc_core::sc_time clocks(std::int64_t count, const sc_core::sc_time& period) {
    return sc_core::sc_time::from_value(count * period.value());
}

/// Throws BadInput if the period is 0, as one that is too short for the time resolution becomes.
sc_core::sc_time checked_period(const sc_core::sc_time& period);

/// sc_time_stamp() without the call into the library, which a fast circuit would feel.
inline const sc_core::sc_time& now(const sc_core::sc_object& object) {
    return object.simcontext()->time_stamp();
}

/// Whether the caller is a thread of a running simulation.
inline bool may_wait() {
    return sc_core::sc_get_status() == sc_core::SC_RUNNING &&
           sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_METHOD_PROC_;
}

/// A module that serves blocking and four-phase transactions alike. It takes one four-phase request
/// at a time: END_REQ for the next is withheld until the response to this one has ended.
class Target : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
public:
    tlm::tlm_target_socket<> socket{"socket"};

    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) final;
    /// Refused, for reading and writing at every address: the registers have side effects.
    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& region) final;

protected:
    explicit Target(const sc_core::sc_module_name& name);

    /// Between END_REQ and BEGIN_RESP, in a thread. By default b_transport, and its delay.
    virtual void serve_request(Payload& payload);

private:
    SC_HAS_PROCESS(Target);
    void serve_requests();
    void respond(Payload& payload);
    void end_response(Payload& payload, const sc_core::sc_time& delay);

    tlm_utils::peq_with_get<Payload> requests_{"requests"};
    sc_core::sc_event response_ended_;
};

/// A member of a module that sends transactions, one at a time.
class Initiator : public tlm::tlm_bw_transport_if<> {
public:
    tlm::tlm_initiator_socket<> socket;

    explicit Initiator(const char* name);

    /// As through the socket, whose way to the target is a long chain of loads each time.
    void b_transport(Payload& payload, sc_core::sc_time& delay) {
        if (blocking_ == nullptr) blocking_ = socket.operator->();
        blocking_->b_transport(payload, delay);
    }
    unsigned transport_dbg(Payload& payload) {
        if (debug_ == nullptr) debug_ = socket.operator->();
        return debug_->transport_dbg(payload);
    }

    /// Takes the payload through the four phases, or fewer if the target cuts them short, and
    /// returns when the response has ended. The request begins after `delay`. For threads only.
    void exchange(Payload& payload, sc_core::sc_time delay = sc_core::SC_ZERO_TIME);

    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

private:
    tlm::tlm_blocking_transport_if<>* blocking_ = nullptr;
    tlm::tlm_transport_dbg_if<>* debug_ = nullptr;
    sc_core::sc_event response_began_;
};

/// One payload that is used over and over, with the memory manager that the four phases require.
class ReusedPayload : private tlm::tlm_mm_interface {
public:
    ReusedPayload() : payload_(this) {}

    Payload& prepare(tlm::tlm_command command, std::uint64_t address, void* data, unsigned bytes) {
        payload_.set_command(command);
        payload_.set_address(address);
        payload_.set_data_ptr(static_cast<unsigned char*>(data));
        payload_.set_data_length(bytes);
        payload_.set_streaming_width(bytes);
        payload_.set_dmi_allowed(false);
        payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        return payload_;
    }

private:
    void free(Payload* payload) override { payload->reset(); }

    Payload payload_;
};

}  // namespace gfsim::models
