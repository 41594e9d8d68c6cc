#include "models/accelerator.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <functional>

#include "base/errors.hpp"
#include "models/bus.hpp"
#include "models/clocked_core.hpp"
#include "tests/models/protocol_monitor.hpp"
#include "tests/models/script.hpp"

using namespace gfsim;
using namespace gfsim::models;
using namespace gfsim::test;
using namespace sc_core;

namespace {

using Bytes = std::vector<unsigned char>;
constexpr unsigned char on = TLM_BYTE_ENABLED;
constexpr unsigned char off = TLM_BYTE_DISABLED;

struct Style {
    const char* name;
    bool four_phases;
    bool pin_level;
    bool decoupled;
};

constexpr std::array styles{Style{"blocking", false, false, false},
                            Style{"decoupled", false, false, true},
                            Style{"phases", true, false, false}, Style{"pins", false, true, false},
                            Style{"phases_and_pins", true, true, false}};

struct Setup {
    sc_time clock_period = ns(10);
    std::optional<std::int64_t> max_latency_cycles;
    bool behind_bus = false;
    bool is_pipeline = false;
};

/// An accelerator behind a monitor, and the means to reach it in one style.
struct Bench : sc_module {
    Style style;
    Initiator port{"port"};
    ProtocolMonitor monitor{"monitor"};
    std::optional<Bus> bus;
    Accelerator device;
    sc_signal<bool> interrupt{"interrupt"};
    std::vector<sc_time> interrupt_edges;
    ReusedPayload payload;
    std::uint64_t data = 0;
    /// The annotated delay of the next access.
    sc_time ahead;

    SC_HAS_PROCESS(Bench);
    Bench(const sc_module_name& name, const Style& style, const Setup& setup = {})
        : sc_module(name),
          style(style),
          device("device",
                 setup.is_pipeline
                     ? arch::resolve("pb-karatsuba", {{"poly", "8,4,3,1,0"}, {"stages", "3"}})
                     : aes_multiplier(),
                 {setup.clock_period, style.pin_level, setup.max_latency_cycles, style.decoupled}) {
        port.socket.bind(monitor.from_initiator);
        if (setup.behind_bus) bus.emplace("bus", 1).port(0).bind(device.socket);
        monitor.to_target.bind(bus ? bus->socket : device.socket);
        device.interrupt(interrupt);
        SC_METHOD(note_edge);
        sensitive << interrupt;
        dont_initialize();
    }

    void note_edge() { interrupt_edges.push_back(sc_time_stamp()); }
    sc_time local_time() const { return sc_time_stamp() + ahead; }
    void annotate(const sc_time& time) { ahead = time - sc_time_stamp(); }
    void rest(const sc_time& time) { wait(std::exchange(ahead, SC_ZERO_TIME) + time); }

    tlm::tlm_response_status send(Payload& request) {
        if (style.four_phases) {
            port.exchange(request, std::exchange(ahead, SC_ZERO_TIME));
        } else {
            port.socket->b_transport(request, ahead);
        }
        return request.get_response_status();
    }
    tlm::tlm_response_status send(tlm::tlm_command command, std::uint64_t address, Bytes& bytes,
                                  Bytes enables) {
        ReusedPayload masked;
        Payload& request = masked.prepare(command, address, bytes.data(), bytes.size());
        request.set_byte_enable_ptr(enables.data());
        request.set_byte_enable_length(enables.size());
        return send(request);
    }
    tlm::tlm_response_status write(std::uint64_t address, Bytes bytes, const Bytes& enables) {
        return send(tlm::TLM_WRITE_COMMAND, address, bytes, enables);
    }
    /// The bytes that are not read stay 0xee.
    Bytes read(std::uint64_t address, int length, const Bytes& enables) {
        Bytes bytes(length, 0xee);
        CHECK(send(tlm::TLM_READ_COMMAND, address, bytes, enables) == tlm::TLM_OK_RESPONSE);
        return bytes;
    }
    tlm::tlm_response_status write(std::uint64_t address, std::uint64_t value, int bytes = 4) {
        data = value;
        return send(payload.prepare(tlm::TLM_WRITE_COMMAND, address, &data, bytes));
    }
    tlm::tlm_response_status try_read(std::uint64_t address, int bytes = 4) {
        data = 0;
        return send(payload.prepare(tlm::TLM_READ_COMMAND, address, &data, bytes));
    }
    std::uint64_t read(std::uint64_t address) {
        CHECK(try_read(address) == tlm::TLM_OK_RESPONSE);
        return data;
    }
    unsigned debug(tlm::tlm_command command, std::uint64_t address) {
        return port.socket->transport_dbg(payload.prepare(command, address, &data, 8));
    }
    void start_product() {
        CHECK(write(device.offset_of("a"), 0x57) == tlm::TLM_OK_RESPONSE);
        CHECK(write(device.offset_of("b"), 0x83) == tlm::TLM_OK_RESPONSE);
        CHECK(write(registers::control, registers::start_bit) == tlm::TLM_OK_RESPONSE);
    }
};

void in_every_style(const std::function<void(Bench&)>& body,
                    const std::vector<Setup>& setups = {{}}) {
    std::deque<Bench> benches;
    for (const Setup& setup : setups) {
        for (const Style& style : styles) {
            benches.emplace_back(sc_gen_unique_name(style.name), style, setup);
        }
    }
    run_script([&] {
        for (Bench& bench : benches) {
            CAPTURE(bench.name());
            body(bench);
            CHECK(bench.monitor.violations == none);
            CHECK(bench.monitor.idle());
        }
    });
}

void with_and_without_bus(const std::function<void(Bench&)>& body) {
    in_every_style(body, {{}, {.behind_bus = true}});
}

}  // namespace

TEST_CASE("an accelerator is busy for latency + 1 clocks, and then interrupts") {
    in_every_style([](Bench& bench) {
        CHECK(bench.read(registers::status) == 0);
        bench.start_product();
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the original moves on.
        const sc_time started = sc_time_stamp();
        wait(ns(49));
        CHECK(bench.read(registers::status) == registers::busy_bit);
        CHECK_FALSE(bench.interrupt.read());
        wait(bench.interrupt.posedge_event());
        CHECK(sc_time_stamp() - started == ns(50));
        CHECK(bench.read(registers::status) == registers::done_bit);
        CHECK(bench.read(registers::latency) == 4);
        CHECK(bench.read(registers::result(0)) == 0xc1);
    });
}

TEST_CASE("the interrupt falls at an acknowledgement, a read of a result, or a start") {
    in_every_style([](Bench& bench) {
        const auto lowers = [&](const std::function<void()>& action) {
            bench.start_product();
            wait(ns(60));
            CHECK(bench.interrupt.read());
            action();
            wait(ns(1));
            const bool low = !bench.interrupt.read();
            wait(ns(60));
            return low;
        };
        CHECK(lowers([&] { bench.write(registers::control, registers::acknowledge_bit); }));
        CHECK(lowers([&] { bench.read(registers::result(0)); }));
        CHECK(lowers([&] { bench.start_product(); }));
        CHECK_FALSE(lowers([&] { bench.read(registers::status); }));
        CHECK_FALSE(lowers([&] { bench.debug(tlm::TLM_READ_COMMAND, registers::result(0)); }));
    });
}

TEST_CASE("a bad access gets the standard's error, and changes nothing") {
    in_every_style([](Bench& bench) {
        const std::uint64_t a = registers::operand(0);
        bench.write(a, 0xff57);
        for (const std::uint64_t address : {registers::latency + 8, a + 8, registers::operand(2),
                                            registers::result(1), ~std::uint64_t{0}}) {
            CHECK(bench.write(address, 1) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
            CHECK(bench.try_read(address) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
        }
        CHECK(bench.write(a + 5, 1) == tlm::TLM_BURST_ERROR_RESPONSE);
        for (const auto address : {registers::status, registers::latency, registers::result(0)}) {
            CHECK(bench.write(address, 1) == tlm::TLM_COMMAND_ERROR_RESPONSE);
        }
        Payload& streamed = bench.payload.prepare(tlm::TLM_WRITE_COMMAND, a, &bench.data, 4);
        streamed.set_streaming_width(1);
        CHECK(bench.send(streamed) == tlm::TLM_BURST_ERROR_RESPONSE);

        ReusedPayload other;
        unsigned char enable = TLM_BYTE_ENABLED;
        Payload& masked = other.prepare(tlm::TLM_WRITE_COMMAND, a, &bench.data, 4);
        masked.set_byte_enable_ptr(&enable);
        masked.set_byte_enable_length(0);
        CHECK(bench.send(masked) == tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
        CHECK(bench.write(a + 5, {1, 1, 1, 1}, {on, off, off, on}) ==
              tlm::TLM_BURST_ERROR_RESPONSE);

        CHECK(bench.read(a) == 0x57);
        CHECK_THROWS_AS(bench.device.offset_of("c"), BadInput);
    });
}

TEST_CASE("a write changes its enabled bytes only") {
    with_and_without_bus([](Bench& bench) {
        const std::uint64_t a = registers::operand(0);
        CHECK(bench.write(a, {0x57, 0xff, 0xff, 0xff}, {on, on, on, on}) == tlm::TLM_OK_RESPONSE);
        CHECK(bench.write(a, {1, 2, 3, 4}, {off, on}) == tlm::TLM_OK_RESPONSE);
        CHECK(bench.write(a, {1, 2, 3, 4}, {off}) == tlm::TLM_OK_RESPONSE);
        CHECK(bench.read(a) == 0x57);

        Bytes one_of_a_wide_beat(16, off);
        one_of_a_wide_beat[4] = on;
        CHECK(bench.write(registers::operand(1) - 4, Bytes(16, 0x83), one_of_a_wide_beat) ==
              tlm::TLM_OK_RESPONSE);

        const Bytes start(4, registers::start_bit);
        CHECK(bench.write(registers::control, start, {off, on, on, on}) == tlm::TLM_OK_RESPONSE);
        CHECK(bench.read(registers::status) == 0);
        CHECK(bench.write(registers::control, start, {on, off, off, off}) == tlm::TLM_OK_RESPONSE);
        bench.rest(ns(60));
        CHECK(bench.read(registers::result(0)) == 0xc1);
    });
}

TEST_CASE("a read fills its enabled bytes only") {
    with_and_without_bus([](Bench& bench) {
        bench.start_product();
        bench.rest(ns(60));
        CHECK(bench.read(registers::result(0), 2, {off}) == Bytes{0xee, 0xee});
        Bytes status_only(16, off);
        status_only[registers::status] = on;
        CHECK(bench.read(0, 16, status_only)[registers::status] == registers::done_bit);
        bench.rest(ns(1));
        CHECK(bench.interrupt.read());
        CHECK(bench.read(registers::result(0), 4, {on, off}) == Bytes{0xc1, 0xee, 0, 0xee});
        CHECK(bench.read(registers::result(0), 4, {off, on}) == Bytes{0xee, 0, 0xee, 0});
    });
}

TEST_CASE("TLM_IGNORE_COMMAND succeeds at any length, busy or not, and does nothing") {
    with_and_without_bus([](Bench& bench) {
        bench.start_product();
        Bytes ones(12, 0xff);
        for (const auto address : {registers::control, registers::operand(0)}) {
            CHECK(bench.send(bench.payload.prepare(tlm::TLM_IGNORE_COMMAND, address, nullptr, 0)) ==
                  tlm::TLM_OK_RESPONSE);
            CHECK(bench.send(tlm::TLM_IGNORE_COMMAND, address, ones, {on}) == tlm::TLM_OK_RESPONSE);
            bench.rest(ns(60));
        }
        CHECK(bench.interrupt_edges.size() == 1);
        CHECK(bench.read(registers::operand(0)) == 0x57);
    });
}

TEST_CASE("DMI is refused for reading and writing, at every address") {
    with_and_without_bus([](Bench& bench) {
        tlm::tlm_dmi region;
        region.set_end_address(7);
        CHECK_FALSE(bench.port.socket->get_direct_mem_ptr(
            bench.payload.prepare(tlm::TLM_READ_COMMAND, registers::operand(0), nullptr, 0),
            region));
        CHECK(region.is_read_write_allowed());
        CHECK(region.get_start_address() == 0);
        CHECK(region.get_end_address() == ~sc_dt::uint64{0});
    });
}

TEST_CASE("every access acts at its annotated time") {
    in_every_style([](Bench& bench) {
        const auto at = [begin = sc_time_stamp()](int time_ns) { return begin + ns(time_ns); };
        bench.annotate(at(100));
        bench.start_product();
        bench.annotate(at(149));
        CHECK(bench.read(registers::status) == registers::busy_bit);
        bench.annotate(at(150));
        CHECK(bench.read(registers::latency) == 4);
        bench.annotate(at(500));
        bench.write(registers::control, registers::acknowledge_bit);
        bench.annotate(at(600));
        bench.start_product();
        bench.annotate(at(700));
        bench.start_product();
        bench.annotate(at(800));
        CHECK(bench.read(registers::result(0)) == 0xc1);
        CHECK(bench.local_time() == at(800));
        if (bench.style.decoupled) CHECK(sc_time_stamp() == at(0));
        bench.rest(ns(1));
        CHECK(bench.interrupt_edges ==
              std::vector{at(150), at(500), at(650), at(700), at(750), at(800)});
    });
}

TEST_CASE("an access does not overtake an earlier one of another initiator") {
    Bench bench("bench", styles[0]);
    const Script early("early", [&] {
        wait(ns(100));
        CHECK(bench.write(registers::operand(0), 0x57) == tlm::TLM_OK_RESPONSE);
        CHECK(bench.write(registers::operand(1), 0x83) == tlm::TLM_OK_RESPONSE);
        CHECK(bench.read(registers::status) == 0);
    });
    run_script([&] {
        ReusedPayload own;
        unsigned char start = registers::start_bit;
        sc_time delay = ns(500);
        bench.port.b_transport(own.prepare(tlm::TLM_WRITE_COMMAND, registers::control, &start, 1),
                               delay);
        wait(delay + ns(50));
        CHECK(bench.read(registers::result(0)) == 0xc1);
    });
}

TEST_CASE("an access from outside a thread cannot wait, and still acts at its time") {
    Bench bench("bench", styles[0]);
    sc_start(SC_ZERO_TIME);
    bench.annotate(ns(100));
    bench.start_product();
    bench.annotate(ns(200));
    CHECK(bench.read(registers::result(0)) == 0xc1);
    sc_start();
    CHECK(bench.interrupt_edges == std::vector{ns(150), ns(200)});
}

TEST_CASE("a clock period may be as short as the time resolution") {
    sc_set_time_resolution(1, SC_NS);
    in_every_style(
        [](Bench& bench) {
            bench.start_product();
            wait(ns(4));
            CHECK(bench.read(registers::status) == registers::busy_bit);
            wait(ns(1));
            CHECK(bench.read(registers::latency) == 4);
            CHECK(bench.read(registers::result(0)) == 0xc1);
        },
        {{.clock_period = ns(1)}});
}

TEST_CASE("a busy accelerator refuses writes, and reads of what is not ready") {
    in_every_style([](Bench& bench) {
        bench.start_product();
        CHECK(bench.write(registers::operand(0), 1) == tlm::TLM_GENERIC_ERROR_RESPONSE);
        wait(ns(49));
        CHECK(bench.write(registers::control, registers::start_bit) ==
              tlm::TLM_GENERIC_ERROR_RESPONSE);
        CHECK(bench.try_read(registers::result(0)) == tlm::TLM_GENERIC_ERROR_RESPONSE);
        CHECK(bench.try_read(registers::latency) == tlm::TLM_GENERIC_ERROR_RESPONSE);
        CHECK(bench.read(registers::operand(0)) == 0x57);
        wait(bench.interrupt.posedge_event());
        CHECK(bench.read(registers::result(0)) == 0xc1);
    });
}

TEST_CASE("debug transport reaches the operands and starts nothing") {
    in_every_style([](Bench& bench) {
        bench.data = 0x13;
        CHECK(bench.debug(tlm::TLM_WRITE_COMMAND, registers::operand(1)) == 8);
        CHECK(bench.read(registers::operand(1)) == 0x13);
        bench.data = registers::start_bit;
        CHECK(bench.debug(tlm::TLM_WRITE_COMMAND, registers::control) == 0);
        CHECK(bench.read(registers::status) == 0);
        CHECK(bench.debug(tlm::TLM_READ_COMMAND, registers::operand(1) + 6) == 2);
        CHECK(bench.debug(tlm::TLM_READ_COMMAND, registers::operand(2)) == 0);
    });
}

TEST_CASE("an operation that outlasts its bound ends as timed out") {
    in_every_style(
        [](Bench& bench) {
            bench.start_product();
            wait(bench.interrupt.posedge_event());
            CHECK(bench.read(registers::status) == registers::timed_out_bit);
        },
        {{.max_latency_cycles = 3}});
}

TEST_CASE("the pins take a reset in mid-operation, and inputs that change after the load") {
    const auto core = std::make_shared<Core>(aes_multiplier());
    ClockedCore pins("pins", core);
    CoreSignals signals(pins, *core);
    const auto edge = [&](bool start, bool reset, int a, int b) {
        signals.start = start;
        signals.rst = reset;
        signals.write_input(0, Bits(8, a));
        signals.write_input(1, Bits(8, b));
        for (const bool level : {false, true}) {
            signals.clk = level;
            wait(ns(5));
        }
        return signals.done.read();
    };
    run_script([&] {
        edge(true, false, 0xff, 0xff);
        edge(false, true, 0, 0);
        for (int i = 0; i < 8; ++i) CHECK_FALSE(edge(false, false, 0, 0));
        edge(true, false, 0x57, 0x83);
        for (int i = 1; i <= 4; ++i) CHECK(edge(false, false, i, i) == (i == 4));
        CHECK(signals.read_output(0) == Bits(8, 0xc1));
        CHECK_FALSE(edge(false, false, 0, 0));
    });
}

TEST_CASE("queued operations end one a clock, in order") {
    in_every_style(
        [](Bench& bench) {
            const auto waiting = [&] { return bench.read(registers::queue_status); };
            CHECK(bench.write(registers::operand_queue, 0x0302'1357'8357, 6) ==
                  tlm::TLM_OK_RESPONSE);
            CHECK(bench.read(registers::queue_status + 4) == 61);
            bench.rest(ns(39));
            CHECK(waiting() == 0);
            CHECK(bench.read(registers::status) == registers::busy_bit);
            CHECK(bench.write(registers::operand(0), 1) == tlm::TLM_GENERIC_ERROR_RESPONSE);
            bench.rest(ns(1));
            CHECK(waiting() == 1);
            CHECK(bench.try_read(registers::result_queue, 2) == tlm::TLM_GENERIC_ERROR_RESPONSE);
            bench.rest(ns(20));
            CHECK(bench.try_read(registers::result_queue, 3) == tlm::TLM_OK_RESPONSE);
            CHECK(bench.data == 0x06'fe'c1);
            CHECK(bench.read(registers::latency) == 3);
            CHECK(bench.read(registers::status) == 0);
            CHECK(bench.interrupt_edges.empty());
        },
        {{.is_pipeline = true}});
}

TEST_CASE("a pipeline keeps the buffers, and its queues take only whole operations that fit") {
    in_every_style(
        [](Bench& bench) {
            bench.start_product();
            CHECK(bench.write(registers::control, registers::start_bit) ==
                  tlm::TLM_GENERIC_ERROR_RESPONSE);
            CHECK(bench.write(registers::operand_queue, 0, 2) == tlm::TLM_GENERIC_ERROR_RESPONSE);
            bench.rest(ns(40));
            CHECK(bench.read(registers::result(0)) == 0xc1);
            CHECK(bench.write(registers::operand_queue, 0, 3) == tlm::TLM_BURST_ERROR_RESPONSE);
            CHECK(bench.write(registers::operand_queue, Bytes(130), {on}) ==
                  tlm::TLM_GENERIC_ERROR_RESPONSE);
            CHECK(bench.write(registers::operand_queue, Bytes(4), {on, off, on, on}) ==
                  tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
            CHECK(bench.write(registers::result_queue, 0) == tlm::TLM_COMMAND_ERROR_RESPONSE);
            CHECK(bench.read(registers::queue_status + 4) == 64);
        },
        {{.is_pipeline = true}});
}

TEST_CASE("a reset at any moment clears every register, and the next operation is right") {
    in_every_style(
        [](Bench& bench) {
            for (int time_ns = 0; time_ns <= 60; time_ns += 5) {
                CAPTURE(time_ns);
                bench.start_product();
                bench.rest(ns(time_ns));
                bench.device.reset();
                bench.rest(ns(100));
                CHECK_FALSE(bench.interrupt.read());
                for (const auto address : {registers::status, registers::latency,
                                           registers::operand(0), registers::result(0)}) {
                    CHECK(bench.read(address) == 0);
                }
                bench.start_product();
                bench.rest(ns(60));
                CHECK(bench.interrupt.read());
                CHECK(bench.read(registers::result(0)) == 0xc1);
            }
        },
        {{}, {.is_pipeline = true}});
}

TEST_CASE("a reset empties the queues") {
    in_every_style(
        [](Bench& bench) {
            bench.write(registers::operand_queue, 0x0302'1357'8357, 6);
            bench.rest(ns(47));
            bench.device.reset();
            bench.rest(ns(100));
            CHECK(bench.read(registers::queue_status) == 0);
            CHECK(bench.read(registers::queue_status + 4) == 64);
            bench.write(registers::operand_queue, 0x8357, 2);
            bench.rest(ns(40));
            CHECK(bench.try_read(registers::result_queue, 1) == tlm::TLM_OK_RESPONSE);
            CHECK(bench.data == 0xc1);
        },
        {{.is_pipeline = true}});
}

TEST_CASE("a secret operand reads as zero, except by debug transport, until a reset clears it") {
    Accelerator device("device", arch::resolve("gnb-exp", {{"m", "11"}}));
    struct Owner : sc_module {
        Initiator port{"port"};
        explicit Owner(const sc_module_name& name) : sc_module(name) {}
    } owner("owner");
    Initiator& port = owner.port;
    port.socket.bind(device.socket);
    run_script([&] {
        ReusedPayload payload;
        const auto access = [&](tlm::tlm_command command, const char* name, std::uint16_t value) {
            sc_time delay;
            port.b_transport(payload.prepare(command, device.offset_of(name), &value, 2), delay);
            return value;
        };
        const auto debug = [&](const char* name) {
            std::uint16_t value = 1;
            port.transport_dbg(
                payload.prepare(tlm::TLM_READ_COMMAND, device.offset_of(name), &value, 2));
            return value;
        };
        access(tlm::TLM_WRITE_COMMAND, "a", 0x123);
        access(tlm::TLM_WRITE_COMMAND, "p", 0x456);
        CHECK(access(tlm::TLM_READ_COMMAND, "a", 1) == 0x123);
        CHECK(access(tlm::TLM_READ_COMMAND, "p", 1) == 0);
        CHECK(debug("p") == 0x456);
        device.reset();
        CHECK(debug("p") == 0);
    });
}

TEST_CASE("a circuit that does not overlap has no queues") {
    in_every_style([](Bench& bench) {
        CHECK(bench.write(registers::operand_queue, 0, 2) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
        CHECK(bench.try_read(registers::queue_status) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    });
}
