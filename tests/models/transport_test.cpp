#include <catch2/catch.hpp>
#include <deque>

#include "base/errors.hpp"
#include "models/accelerator.hpp"
#include "models/bus.hpp"
#include "models/host.hpp"
#include "tests/models/protocol_monitor.hpp"
#include "tests/models/script.hpp"

using namespace gfsim;
using namespace gfsim::models;
using namespace gfsim::test;
using namespace sc_core;

namespace {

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

TEST_CASE("a clock period that rounds to nothing is refused, with the resolution") {
    sc_set_time_resolution(1, SC_NS);
    const sc_time period(0.4, SC_NS);
    const auto names_resolution = Catch::Contains("time resolution of 1 ns");
    for (const bool pin_level : {false, true}) {
        CHECK_THROWS_WITH(Accelerator("device", aes_multiplier(), {period, pin_level}),
                          names_resolution);
    }
    CHECK_THROWS_WITH(Bus("bus", 1, {.clock_period = period}), names_resolution);
    Products workload;
    const Platform platform{{std::make_shared<Core>(aes_multiplier())}, &workload, 100};
    CHECK_THROWS_WITH(Host("host", platform, period), names_resolution);
}

TEST_CASE("a platform runs at any time resolution") {
    sc_set_time_resolution(1, SC_US);
    Products workload;
    run_platforms({{{std::make_shared<Core>(aes_multiplier())}, &workload, 100, Timing::clocked}});
    CHECK(workload.results == std::vector(5, Bits(8, 0xc1)));
}
