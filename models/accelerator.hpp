#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "models/core.hpp"
#include "models/register_map.hpp"
#include "models/transport.hpp"

namespace gfsim::models {

class ClockedCore;
class CoreSignals;
class EnabledBytes;
class MessagePort;
class Queues;

struct AcceleratorOptions {
    sc_core::sc_time clock_period{1, sc_core::SC_NS};
    /// If false, the circuit is stepped inside the transaction that starts it, and the accelerator
    /// stays busy for the clocks that this took. If true, each clock is an event on its pins.
    bool pin_level = false;
    /// After so many clocks without `done`, the operation ends with the status bit timed_out.
    /// By default the bound of the design's operation, or none for a bare core.
    std::optional<std::int64_t> max_latency_cycles;
    /// A promise that accesses come in the order of their annotated times, as those of one
    /// initiator do. Then b_transport need not wait for that time, except at pin level.
    bool decoupled = false;
    /// For a circuit that overlaps its operations: how many can be between their write to the
    /// operand queue and their read from the result queue.
    int queue_depth = 64;
    /// If not, such a circuit has the buffers alone, as it has behind a `bus.protocol`.
    bool has_queues = true;
};

/// A circuit behind the registers of register_map.hpp. An operation keeps it busy for latency + 1
/// clocks, the last of which moves the outputs to the result buffers. The circuit sees the
/// operands at the load edge only, and zeros after it, so it must pay for holding them.
///
/// A queued operation is loaded at the first edge after its write that the interval allows. The
/// accelerator is busy while any has no result, and raises no interrupt for them.
///
/// The message of a stream is written, piece after piece, to that operand's register, and `start`
/// ends it. Such a write lasts until the circuit has caught up with it.
class Accelerator : public Target {
public:
    /// May be left unbound. Rises as an operation ends, and falls when that is acknowledged, a
    /// result is read, or the next one starts.
    sc_core::sc_port<sc_core::sc_signal_inout_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>
        interrupt{"interrupt"};

    Accelerator(const sc_core::sc_module_name& name, const arch::Design& design,
                const AcceleratorOptions& options = {});
    Accelerator(const sc_core::sc_module_name& name, std::shared_ptr<Core> core,
                const AcceleratorOptions& options = {});
    ~Accelerator() override;

    const Core& core() const { return *core_; }
    /// The offset of an operand or a result. Throws BadInput if there is no such port.
    std::uint64_t offset_of(std::string_view port) const;

    /// Acts at the annotated time.
    void b_transport(Payload& payload, sc_core::sc_time& delay) override;
    /// Reads any register, a secret one too, and writes operands, busy or not, with no side effect.
    /// Unless the accelerator is at pin level, this shows the outcome of an operation as soon as it
    /// starts.
    unsigned transport_dbg(Payload& payload) override;

    /// Abandons every operation, clears every register and lowers the interrupt. At pin level it
    /// is then busy until the circuit has had its reset edge, for two clocks at most.
    void reset();

private:
    struct Register {
        registers::Kind kind = registers::Kind::none;
        /// From the address to the register's end.
        std::span<unsigned char> bytes;
    };

    SC_HAS_PROCESS(Accelerator);
    void end_of_elaboration() override;

    void catch_up(sc_core::sc_time& delay);
    tlm::tlm_response_status serve(const Payload& payload, const sc_core::sc_time& delay);
    tlm::tlm_response_status access(const EnabledBytes& bytes, bool is_write,
                                    const sc_core::sc_time& delay);
    Register decode(std::uint64_t address);
    tlm::tlm_response_status read(const Register& reg, const EnabledBytes& bytes,
                                  const sc_core::sc_time& delay);
    tlm::tlm_response_status write(const Register& reg, const EnabledBytes& bytes,
                                   const sc_core::sc_time& delay);
    void store_operand(const Register& reg, const EnabledBytes& bytes);
    bool is_message(std::uint64_t address) const;
    tlm::tlm_response_status write_message(const EnabledBytes& bytes,
                                           const sc_core::sc_time& delay);
    bool busy_after(const sc_core::sc_time& delay) const;

    tlm::tlm_response_status access_queue(const EnabledBytes& bytes, bool is_write,
                                          const sc_core::sc_time& delay);
    void run_queues_until(const sc_core::sc_time& time);
    template <typename Side>
    void clock_queues(Side side);

    void start(const sc_core::sc_time& delay);
    void run_at_once(const sc_core::sc_time& delay);
    void drive_pins();
    template <typename Driver>
    void run_on_pins(Driver& driver);
    void clear();

    /// Ends the operation `delay` from now.
    void finish(std::optional<std::int64_t> latency, const sc_core::sc_time& delay);
    void schedule_interrupt(bool level, const sc_core::sc_time& delay);
    void drive_interrupt();

    std::shared_ptr<Core> core_;
    sc_core::sc_time clock_period_;
    std::int64_t max_latency_cycles_;
    bool decoupled_;
    bool is_pin_level_;

    registers::Map map_;
    std::vector<Bits> operands_;
    std::vector<Bits> results_;
    std::vector<std::span<std::uint64_t>> input_words_;  ///< where the core reads its operands
    std::uint64_t control_ = 0;                          ///< always reads as zero
    std::uint64_t status_ = 0;
    std::uint64_t latency_cycles_ = 0;
    std::uint64_t ending_bit_ = 0;  ///< done_bit or timed_out_bit, once an operation has ended
    sc_core::sc_time busy_until_;

    std::unique_ptr<Queues> queues_;
    std::uint64_t queue_status_ = 0;
    /// The end of the next clock that the queues need, and the clocks since their last result.
    sc_core::sc_time next_edge_;
    std::int64_t edges_waited_ = 0;

    std::unique_ptr<MessagePort> message_;
    std::uint64_t message_offset_ = 0;

    bool interrupt_bound_ = false;
    bool last_scheduled_level_ = false;
    tlm_utils::peq_with_get<const bool> interrupt_levels_{"interrupt_levels"};

    std::unique_ptr<ClockedCore> pins_;
    std::unique_ptr<CoreSignals> signals_;
    /// Not on the stack of drive_pins(), which SystemC never unwinds.
    struct PinDrivers;
    std::unique_ptr<PinDrivers> drivers_;
    sc_core::sc_event started_;
    bool awaits_reset_ = false;
};

}  // namespace gfsim::models
