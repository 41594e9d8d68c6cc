#include "models/accelerator.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <functional>

#include "arch/design.hpp"
#include "base/errors.hpp"
#include "models/bus.hpp"
#include "models/clocked_core.hpp"
#include "models/host.hpp"
#include "tests/models/protocol_monitor.hpp"

using namespace gfsim;
using namespace gfsim::models;
using namespace sc_core;
using test::ProtocolMonitor;

namespace {

const std::vector<std::string> none;

sc_time ns(int count) {
    return {static_cast<double>(count), SC_NS};
}

/// Four clocks for a product in the AES field.
arch::Design aes_multiplier() {
    return arch::resolve("pb-digit-serial", {{"poly", "8,4,3,1,0"}, {"d", "2"}});
}

/// Runs a function as a thread.
class Script : public sc_module {
public:
    bool finished = false;

    SC_HAS_PROCESS(Script);
    Script(const sc_module_name& name, std::function<void()> body)
        : sc_module(name), body_(std::move(body)) {
        SC_THREAD(run);
    }

private:
    void run() {
        body_();
        finished = true;
    }

    std::function<void()> body_;
};

void run_script(const std::function<void()>& body) {
    const Script script("script", body);
    sc_start();
    CHECK(script.finished);
}

/// An accelerator behind a monitor, and the means to reach it in one timing style.
struct Bench : sc_module {
    Timing timing;
    Initiator port{"port"};
    ProtocolMonitor monitor{"monitor"};
    Accelerator device;
    sc_signal<bool> interrupt{"interrupt"};
    ReusedPayload payload;
    std::uint64_t data = 0;

    Bench(const sc_module_name& name, Timing timing, std::optional<std::int64_t> limit = {})
        : sc_module(name),
          timing(timing),
          device("device", aes_multiplier(), {ns(10), timing == Timing::clocked, limit}) {
        port.socket.bind(monitor.from_initiator);
        monitor.to_target.bind(device.socket);
        device.interrupt(interrupt);
    }

    tlm::tlm_response_status send(Payload& request) {
        sc_time delay;
        if (timing == Timing::approximately_timed) {
            port.exchange(request);
        } else {
            port.socket->b_transport(request, delay);
        }
        return request.get_response_status();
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
                    std::optional<std::int64_t> limit = {}) {
    Bench loose("loose", Timing::loosely_timed, limit);
    Bench approximate("approximate", Timing::approximately_timed, limit);
    Bench clocked("clocked", Timing::clocked, limit);
    run_script([&] {
        for (Bench* bench : {&loose, &approximate, &clocked}) {
            CAPTURE(bench->name());
            body(*bench);
            CHECK(bench->monitor.violations == none);
            CHECK(bench->monitor.idle());
        }
    });
}

/// An initiator whose every phase is up to the test. It logs the phases that come back.
struct ManualBench : sc_module, tlm::tlm_bw_transport_if<> {
    using Log = std::vector<std::pair<unsigned, sc_time>>;

    tlm::tlm_initiator_socket<> socket{"socket"};
    ProtocolMonitor monitor{"monitor"};
    Accelerator device{"device", aes_multiplier()};
    std::array<ReusedPayload, 2> payloads;
    std::uint32_t data = 0;
    tlm::tlm_sync_enum reply_to_response = tlm::TLM_ACCEPTED;
    Log log;

    explicit ManualBench(const sc_module_name& name) : sc_module(name) {
        socket.bind(*this);
        socket.bind(monitor.from_initiator);
        monitor.to_target.bind(device.socket);
    }

    Payload& request(int index, const sc_time& delay = SC_ZERO_TIME) {
        Payload& payload =
            payloads[index].prepare(tlm::TLM_READ_COMMAND, registers::status, &data, 4);
        payload.acquire();
        send(payload, tlm::BEGIN_REQ, delay);
        return payload;
    }
    void send(Payload& payload, tlm::tlm_phase phase, sc_time delay = SC_ZERO_TIME) {
        socket->nb_transport_fw(payload, phase, delay);
    }

    tlm::tlm_sync_enum nb_transport_bw(Payload&, tlm::tlm_phase& phase, sc_time& delay) override {
        log.emplace_back(phase, sc_time_stamp() + delay);
        if (phase != tlm::BEGIN_RESP || reply_to_response == tlm::TLM_ACCEPTED) {
            return tlm::TLM_ACCEPTED;
        }
        if (reply_to_response == tlm::TLM_UPDATED) phase = tlm::END_RESP;
        delay += ns(7);
        return reply_to_response;
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}
};

struct Products : Workload {
    std::vector<Bits> operands{Bits(8, 0x57), Bits(8, 0x83)};
    int left = 5;
    std::vector<Bits> results;

    const std::vector<Bits>* next_operands() override { return left-- > 0 ? &operands : nullptr; }
    void complete(const Completion& completion) override {
        results.push_back(completion.results[0]);
    }
};

/// The platform of two accelerators, with a monitor on each of its three links.
struct WatchedPlatform : sc_module {
    Products workload;
    Platform platform;
    Host host;
    Bus bus{"bus", 2, {.latency_cycles = 2}};
    sc_vector<ProtocolMonitor> monitors{"monitor", 3};
    sc_vector<sc_signal<bool>> interrupts{"interrupt", host.interrupts.size()};
    std::deque<Accelerator> devices;

    WatchedPlatform(const sc_module_name& name, Timing timing)
        : sc_module(name),
          platform{
              {std::make_shared<Core>(aes_multiplier()), std::make_shared<Core>(aes_multiplier())},
              &workload,
              100,
              timing},
          host("host", platform, ns(1)) {
        host.port.socket.bind(monitors[2].from_initiator);
        monitors[2].to_target.bind(bus.socket);
        for (int i = 0; i < 2; ++i) {
            devices.emplace_back(sc_gen_unique_name("device"), platform.cores[i],
                                 AcceleratorOptions{.pin_level = timing == Timing::clocked});
            bus.port(i).bind(monitors[i].from_initiator);
            monitors[i].to_target.bind(devices[i].socket);
            if (i >= interrupts.size()) continue;
            devices[i].interrupt(interrupts[i]);
            host.interrupts[i](interrupts[i]);
        }
    }
};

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
        masked.set_byte_enable_length(1);
        CHECK(bench.send(masked) == tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);

        CHECK(bench.send(bench.payload.prepare(tlm::TLM_IGNORE_COMMAND, a, &bench.data, 4)) ==
              tlm::TLM_OK_RESPONSE);
        CHECK(bench.read(a) == 0x57);
        CHECK_THROWS_AS(bench.device.offset_of("c"), BadInput);
    });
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
        3);
}

TEST_CASE("a request is held back until the response before it has ended") {
    std::deque<ManualBench> benches;
    for (const auto reply : {tlm::TLM_ACCEPTED, tlm::TLM_UPDATED, tlm::TLM_COMPLETED}) {
        benches.emplace_back(sc_gen_unique_name("bench")).reply_to_response = reply;
    }
    run_script([&] {
        for (ManualBench& bench : benches) {
            // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the original moves on.
            const sc_time begin = sc_time_stamp();
            const bool late = bench.reply_to_response == tlm::TLM_ACCEPTED;
            Payload& first = bench.request(0, ns(2));
            wait(ns(3));
            Payload& second = bench.request(1);
            if (late) bench.send(first, tlm::END_RESP, ns(6));
            wait(ns(20));
            if (late) bench.send(second, tlm::END_RESP);
            CHECK(bench.log == ManualBench::Log{{tlm::END_REQ, begin + ns(2)},
                                                {tlm::BEGIN_RESP, begin + ns(2)},
                                                {tlm::END_REQ, begin + ns(9)},
                                                {tlm::BEGIN_RESP, begin + ns(9)}});
            CHECK(bench.monitor.violations == none);
            CHECK(first.get_ref_count() == 1);
            CHECK(second.get_ref_count() == 1);
        }
    });
}

TEST_CASE("the monitor notices an initiator that breaks the rules") {
    ManualBench bench("bench");
    run_script([&] {
        bench.request(0);
        bench.send(bench.request(1), tlm::END_RESP);
    });
    CHECK(bench.monitor.violations.at(0) == "a request begins before the last has ended");
    CHECK(bench.monitor.violations.at(1) == "phases are out of order");
}

TEST_CASE("the host, the bus and the accelerators keep to the base protocol") {
    WatchedPlatform loose("loose", Timing::loosely_timed);
    WatchedPlatform approximate("approximate", Timing::approximately_timed);
    WatchedPlatform clocked("clocked", Timing::clocked);
    sc_start();
    for (const WatchedPlatform* platform : {&loose, &approximate, &clocked}) {
        CAPTURE(platform->name());
        platform->host.require_finished();
        CHECK(platform->workload.results == std::vector(5, Bits(8, 0xc1)));
        for (const ProtocolMonitor& monitor : platform->monitors) {
            CHECK(monitor.violations == none);
            CHECK(monitor.idle());
        }
    }
    // An operation is four transactions, and the accelerators take three and two of the five.
    for (const unsigned phase : {tlm::BEGIN_REQ, tlm::END_REQ, tlm::BEGIN_RESP, tlm::END_RESP}) {
        CHECK(approximate.monitors[0].phases[phase] == 12);
        CHECK(approximate.monitors[1].phases[phase] == 8);
        CHECK(approximate.monitors[2].phases[phase] == 20);
    }
}

TEST_CASE("SystemC has nothing to say about a platform, as it would on standard output") {
    std::deque<Products> workloads;
    std::vector<Platform> platforms;
    for (const auto timing :
         {Timing::loosely_timed, Timing::approximately_timed, Timing::clocked}) {
        const auto core = std::make_shared<Core>(aes_multiplier());
        platforms.push_back({{core}, &workloads.emplace_back(), 100, timing});
    }
    run_platforms(platforms);
    CHECK(sc_report_handler::get_count(SC_INFO) == 0);
    CHECK(sc_report_handler::get_count(SC_WARNING) == 0);
}

TEST_CASE("the bus answers for an address that no target has") {
    struct Processor : sc_module {
        Initiator port{"port"};
        explicit Processor(const sc_module_name& name) : sc_module(name) {}
    } processor("processor");
    Initiator& port = processor.port;
    Bus bus("bus", 1);
    Accelerator device("device", aes_multiplier());
    port.socket.bind(bus.socket);
    bus.port(0).bind(device.socket);
    run_script([&] {
        ReusedPayload reused;
        std::uint32_t data = 0;
        const auto stray = [&]() -> Payload& {
            return reused.prepare(tlm::TLM_READ_COMMAND, registers::span_bytes, &data, 4);
        };
        Payload& payload = stray();
        port.exchange(payload);
        CHECK(payload.get_response_status() == tlm::TLM_ADDRESS_ERROR_RESPONSE);
        sc_time delay;
        port.socket->b_transport(stray(), delay);
        CHECK(payload.get_response_status() == tlm::TLM_ADDRESS_ERROR_RESPONSE);
        CHECK(port.socket->transport_dbg(stray()) == 0);
    });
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
