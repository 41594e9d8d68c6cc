// The register map as a circuit, against the SystemC accelerator.

#include <catch2/catch.hpp>
#include <deque>
#include <map>
#include <random>

#include "circuit/builder.hpp"
#include "circuit/bus/master.hpp"
#include "models/accelerator.hpp"
#include "models/hardware.hpp"
#include "models/operation.hpp"
#include "tests/models/script.hpp"

using namespace gfsim;
using namespace gfsim::models;
using namespace gfsim::test;
using namespace sc_core;
using circuit::BusStep;

namespace {

arch::Design on_bus(const std::string& architecture, arch::Settings settings,
                    const std::string& protocol, int width_bits) {
    settings.insert({{"bus.protocol", protocol}, {"bus.width", std::to_string(width_bits)}});
    return arch::resolve(architecture, settings);
}

circuit::Circuit with_time_out(const arch::Design& design, std::int64_t max_latency_cycles) {
    circuit::BusInterface bus = *Hardware(design).whole().top().protocol.bus;
    bus.max_latency_cycles = max_latency_cycles;
    return circuit::Circuit(circuit::share(circuit::behind_bus(arch::build(design), bus)));
}

/// Gives the circuit and the accelerator the same accesses at the same times.
class Twins : public sc_module {
public:
    /// How often each kind of outcome was met.
    std::map<std::string, int> seen;
    std::string disagreement;
    std::string design_text;

    SC_HAS_PROCESS(Twins);
    Twins(const sc_module_name& name, const arch::Design& design, std::int64_t max_latency_cycles,
          bool pin_level)
        : sc_module(name),
          design_text(design.to_string()),
          circuit_(with_time_out(design, max_latency_cycles)),
          bus_(*circuit_.top().protocol.bus),
          engine_(circuit_),
          master_(circuit_.top(), engine_),
          // An access on the very edge at which an operation ends finds the circuit busy. A clock
          // that is a hair slower makes the accelerator break that tie in the same way.
          device_("device", design, {ns(1000) + sc_time(2, SC_PS), pin_level, max_latency_cycles}) {
        port_.socket.bind(device_.socket);
        device_.interrupt(interrupt_);
        SC_THREAD(run);
    }

private:
    void run() {
        reset();
        for (int i = 0; i < 3000 && disagreement.empty(); ++i) {
            if (below(300) == 0) reset();
            for (int rest = below(4) == 0 ? below(12) : 0; rest > 0; --rest) idle();
            access(random_access());
        }
    }

    int below(int bound) { return static_cast<int>(random_() % bound); }

    BusStep random_access() {
        const std::vector<registers::Entry> entries = bus_.map.entries();
        const registers::Entry& entry = entries[below(static_cast<int>(entries.size()))];
        BusStep step{below(2) == 0 ? BusStep::Kind::write : BusStep::Kind::read,
                     entry.offset + below(entry.bytes()), random_() >> (64 - bus_.data_bits)};
        if (below(12) == 0) step.address = registers::control;
        if (below(12) == 0) step.address = entry.offset + entry.bytes() + below(16);
        if (below(8) == 0) step.address ^= std::uint64_t{1} << below(registers::address_bits);
        if (below(40) == 0) step.address = registers::operand_queue + below(24);
        if (below(3) == 0) step.strobes = static_cast<std::uint8_t>(random_());
        if (below(20) == 0) step.strobes = 0;
        return step;
    }

    /// From the middle of one clock to the middle of the next.
    void clock(const std::function<void()>& edge) {
        wait(ns(500));
        edge();
        wait(ns(500));
        if (master_.irq()) ++seen["interrupt"];
        if (master_.irq() != interrupt_.read()) disagree("the interrupts differ");
    }

    void idle() {
        clock([&] { master_.edge(); });
    }

    void reset() {
        clock([&] {
            master_.run({BusStep::Kind::reset});
            device_.reset();
        });
        idle();
        idle();
        ++seen["reset"];
    }

    void access(const BusStep& step) {
        for (master_.begin(step); !master_.is_idle();) {
            clock([&] {
                master_.advance(1);
                if (!master_.is_idle()) return;
                const BusStep modelled = transport(step);
                if (modelled == master_.outcome()) return;
                disagree(master_.outcome().to_string() + " in place of " + modelled.to_string());
            });
        }
    }

    /// The circuit ignores the address's bits within a word.
    BusStep transport(BusStep step) {
        const bool is_write = step.kind == BusStep::Kind::write;
        if (!is_write) step.value = 0;
        std::vector<unsigned char> enables(bus_.data_bytes(), TLM_BYTE_ENABLED);
        for (int i = 0; is_write && i < bus_.data_bytes(); ++i) {
            if ((step.strobes >> i & 1) == 0) enables[i] = TLM_BYTE_DISABLED;
        }
        ReusedPayload payload;
        Payload& request = payload.prepare(
            is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
            step.address - step.address % enables.size(), &step.value, enables.size());
        request.set_byte_enable_ptr(enables.data());
        request.set_byte_enable_length(enables.size());
        sc_time delay;
        port_.socket->b_transport(request, delay);
        step.is_refused = request.is_response_error();
        ++seen[request.get_response_string()];
        if (!is_write && step.address == registers::status)
            ++seen["status " + std::to_string(step.value)];
        return step;
    }

    void disagree(const std::string& how) {
        if (disagreement.empty())
            disagreement = how + " at edge " + std::to_string(master_.edges());
    }

    circuit::Circuit circuit_;
    const circuit::BusInterface& bus_;
    circuit::WordEngine engine_;
    circuit::BusMaster<circuit::WordEngine> master_;
    Initiator port_{"port"};
    Accelerator device_;
    sc_signal<bool> interrupt_{"interrupt"};
    std::mt19937_64 random_{1};
};

}  // namespace

TEST_CASE("the circuit and the accelerator give random accesses the same answers") {
    struct Case {
        std::string architecture;
        arch::Settings settings;
        std::int64_t max_latency_cycles = 1000;
    };
    const std::vector<Case> cases{
        {"pb-digit-serial", {{"m", "163"}, {"d", "32"}}},  // three words in a register
        {"gnb-exp", {{"m", "5"}}},                         // a secret
        {"pb-karatsuba", {{"m", "8"}, {"stages", "3"}}},   // no queues on a bus
        {"pb-almost-inverse", {{"m", "9"}}, 7},            // some operands time out
    };
    const std::vector<std::pair<std::string, int>> buses{
        {"axi4-lite", 32}, {"axi4-lite", 64}, {"apb", 8}, {"apb", 16}, {"apb", 32}};
    std::deque<Twins> all;
    for (const Case& one : cases) {
        for (const auto& [protocol, width_bits] : buses) {
            const bool pin_level = all.size() % 2 == 1;
            all.emplace_back(sc_gen_unique_name("twins"),
                             on_bus(one.architecture, one.settings, protocol, width_bits),
                             one.max_latency_cycles, pin_level);
        }
    }
    sc_start();

    std::map<std::string, int> seen;
    for (const Twins& twins : all) {
        CAPTURE(twins.design_text);
        CHECK_THAT(twins.disagreement, Catch::Equals(""));
        for (const auto& [outcome, count] : twins.seen) seen[outcome] += count;
    }
    for (const char* outcome :
         {"TLM_OK_RESPONSE", "TLM_ADDRESS_ERROR_RESPONSE", "TLM_COMMAND_ERROR_RESPONSE",
          "TLM_GENERIC_ERROR_RESPONSE", "status 0", "status 1", "status 2", "status 4", "interrupt",
          "reset"}) {
        CAPTURE(outcome);
        CHECK(seen[outcome] >= 10);
    }
}

TEST_CASE("two clocks of reset on a bus clear a secret from its buffer, and the core's copy") {
    const arch::Design design = GENERATE(on_bus("gnb-exp", {{"m", "11"}}, "apb", 32),
                                         on_bus("ecc", {{"curve", "B-163"}}, "axi4-lite", 32));
    const Hardware hardware(design);
    const circuit::Block& top = hardware.whole().top();
    const auto registers_after = [&](std::uint64_t secret, int resets) {
        circuit::WordEngine engine(hardware.whole());
        circuit::BusMaster master(top, engine);
        master.run({BusStep::Kind::reset});
        for (const registers::Entry& entry : top.protocol.bus->map.operands)
            master.run({BusStep::Kind::write, entry.offset, entry.is_secret ? secret : 3});
        master.run({BusStep::Kind::write, registers::control, registers::start_bit});
        master.edge();  // loads the core
        for (int i = 0; i < resets; ++i) master.run({BusStep::Kind::reset});
        std::vector<Bits> values;
        values.reserve(hardware.whole().registers().size());
        for (int i = 0; i < std::ssize(hardware.whole().registers()); ++i)
            values.push_back(engine.register_value(i));
        return values;
    };
    CHECK_FALSE(registers_after(0x5a5, 0) == registers_after(0x2c3, 0));
    CHECK(registers_after(0x5a5, 2) == registers_after(0x2c3, 2));
}
