#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/transport.hpp"

namespace gfsim::test {

/// Sits between two sockets, and notes every breach of the TLM-2.0 base protocol's rules.
class ProtocolMonitor : public sc_core::sc_module,
                        public tlm::tlm_fw_transport_if<>,
                        public tlm::tlm_bw_transport_if<> {
public:
    using Payload = models::Payload;
    using Time = sc_core::sc_time;

    tlm::tlm_target_socket<> from_initiator{"from_initiator"};
    tlm::tlm_initiator_socket<> to_target{"to_target"};
    std::vector<std::string> violations;
    /// How often each phase came.
    std::map<unsigned, int> phases;

    explicit ProtocolMonitor(const sc_core::sc_module_name& name) : sc_module(name) {
        from_initiator.bind(*this);
        to_target.bind(*this);
    }

    bool idle() const { return open_.empty(); }

    void b_transport(Payload& payload, Time& delay) override {
        require(sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_THREAD_PROC_,
                "b_transport outside a thread");
        const Transaction request = begin(payload);
        const Time sent = sc_core::sc_time_stamp() + delay;
        to_target->b_transport(payload, delay);
        require(sc_core::sc_time_stamp() + delay >= sent, "time runs backwards");
        check_response(payload, request);
    }

    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                       Time& delay) override {
        require(phase == tlm::BEGIN_REQ || phase == tlm::END_RESP, "a target's phase goes forward");
        return pass(payload, phase, delay,
                    [&] { return to_target->nb_transport_fw(payload, phase, delay); });
    }

    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                       Time& delay) override {
        require(phase == tlm::END_REQ || phase == tlm::BEGIN_RESP,
                "an initiator's phase goes back");
        return pass(payload, phase, delay,
                    [&] { return from_initiator->nb_transport_bw(payload, phase, delay); });
    }

    unsigned transport_dbg(Payload& payload) override {
        const sc_dt::uint64 delta = sc_core::sc_delta_count();
        const unsigned count = to_target->transport_dbg(payload);
        require(sc_core::sc_delta_count() == delta, "debug transport waits");
        require(count <= payload.get_data_length(), "debug transport moves too much");
        return count;
    }

    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& region) override {
        return to_target->get_direct_mem_ptr(payload, region);
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
        from_initiator->invalidate_direct_mem_ptr(first, last);
    }

private:
    struct Transaction {
        tlm::tlm_command command;
        const unsigned char* data;
        std::vector<unsigned char> bytes;
        unsigned phase = tlm::UNINITIALIZED_PHASE;
        Time time;
    };

    void require(bool holds, const char* violation) {
        if (!holds) violations.emplace_back(violation);
    }

    Transaction begin(const Payload& payload) {
        require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE &&
                    !payload.is_dmi_allowed(),
                "a request carries a response");
        require(payload.get_command() == tlm::TLM_IGNORE_COMMAND ||
                    (payload.get_data_ptr() != nullptr && payload.get_data_length() > 0 &&
                     payload.get_streaming_width() > 0),
                "a request has no data");
        const unsigned char* data = payload.get_data_ptr();
        return {payload.get_command(), data, {data, data + payload.get_data_length()}};
    }

    void check_response(const Payload& payload, const Transaction& request) {
        require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE,
                "no response is set");
        require(payload.get_command() == request.command &&
                    payload.get_data_ptr() == request.data &&
                    payload.get_data_length() == request.bytes.size(),
                "an attribute of the request is changed");
        require(
            payload.is_read() ||
                std::ranges::equal(request.bytes, std::span(request.data, request.bytes.size())),
            "written data is changed");
    }

    template <typename Call>
    tlm::tlm_sync_enum pass(Payload& payload, const tlm::tlm_phase& phase, const Time& delay,
                            const Call& call) {
        require(payload.has_mm() && payload.get_ref_count() > 0, "a payload is not managed");
        const unsigned sent = phase;
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the original moves on.
        const Time sent_delay = delay;
        const sc_dt::uint64 delta = sc_core::sc_delta_count();
        advance(payload, phase, delay);
        const tlm::tlm_sync_enum reply = call();
        require(sc_core::sc_delta_count() == delta, "nb_transport waits");
        require(delay >= sent_delay, "time runs backwards");
        if (reply == tlm::TLM_ACCEPTED) {
            require(phase == sent && delay == sent_delay, "TLM_ACCEPTED changes an argument");
        } else if (reply == tlm::TLM_UPDATED) {
            advance(payload, phase, delay);
        } else if (sent != tlm::END_RESP) {
            if (sent != tlm::BEGIN_RESP) advance(payload, tlm::BEGIN_RESP, delay);
            advance(payload, tlm::END_RESP, delay);
        }
        return reply;
    }

    /// Holds the phase against the transaction's last one, and against the two exclusion rules.
    void advance(const Payload& payload, unsigned phase, const Time& delay) {
        const Time time = sc_core::sc_time_stamp() + delay;
        ++phases[phase];
        if (phase == tlm::BEGIN_REQ) {
            require(!open_.contains(&payload), "a payload is reused while in flight");
            open_[&payload] = begin(payload);
        }
        if (phase == tlm::BEGIN_REQ || phase == tlm::BEGIN_RESP) {
            for (const auto& [other, state] : open_) {
                require(state.phase != phase, phase == tlm::BEGIN_REQ
                                                  ? "a request begins before the last has ended"
                                                  : "a response begins before the last has ended");
            }
            require(time >= last_time_[phase + 1], "a phase overtakes the end of the one before");
        }
        Transaction& state = open_[&payload];
        const bool skips_end_of_request = state.phase == tlm::BEGIN_REQ && phase == tlm::BEGIN_RESP;
        require(phase == state.phase + 1 || skips_end_of_request, "phases are out of order");
        require(time >= state.time, "time runs backwards");
        if (phase == tlm::BEGIN_RESP) check_response(payload, state);
        state.phase = phase;
        state.time = last_time_[phase] = time;
        if (phase == tlm::END_RESP) open_.erase(&payload);
    }

    std::map<const Payload*, Transaction> open_;
    std::map<unsigned, Time> last_time_;
};

}  // namespace gfsim::test
