// A virtual platform of one's own, in plain TLM-2.0, with two gfsim accelerators on its bus.
// The processor starts a product on each, sleeps until the interrupts come, and checks the results.

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <iostream>

#include "arch/design.hpp"
#include "arith/normal_field.hpp"
#include "arith/polynomial_field.hpp"
#include "models/accelerator.hpp"

using namespace sc_core;
using gfsim::Bits;
namespace arith = gfsim::arith;
namespace models = gfsim::models;
namespace registers = gfsim::models::registers;

constexpr std::uint64_t polynomial_base = 0;
constexpr std::uint64_t normal_base = registers::span_bytes;

/// Moves four bytes in 10 ns.
struct Router : sc_module {
    tlm_utils::simple_target_socket<Router> from_processor{"from_processor"};
    tlm_utils::multi_passthrough_initiator_socket<Router> to_devices{"to_devices"};

    SC_CTOR(Router) { from_processor.register_b_transport(this, &Router::forward); }

    void forward(tlm::tlm_generic_payload& payload, sc_time& delay) {
        const std::uint64_t device = payload.get_address() / registers::span_bytes;
        if (device >= to_devices.size()) {
            payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
            return;
        }
        const unsigned beats = (payload.get_data_length() + 3) / 4;
        delay += sc_time(10, SC_NS) * beats;
        payload.set_address(payload.get_address() % registers::span_bytes);
        to_devices[static_cast<int>(device)]->b_transport(payload, delay);
    }
};

struct Processor : sc_module {
    tlm_utils::simple_initiator_socket<Processor> socket{"socket"};
    sc_in<bool> polynomial_interrupt{"polynomial_interrupt"};
    sc_in<bool> normal_interrupt{"normal_interrupt"};
    int right_results = 0;

    SC_CTOR(Processor) { SC_THREAD(run); }

    void run() {
        const arith::PolynomialField polynomial(arith::default_modulus(233));
        const arith::NormalField normal(163, 4);
        const Bits a = Bits::from_hex("0x123456789abcdef0123456789abcdef");
        const Bits b = Bits::from_hex("0xfedcba9876543210fedcba9876543210");

        start(polynomial_base, a.resized(233), b.resized(233));
        start(normal_base, a.resized(163), b.resized(163));
        finish("pb-digit-serial", polynomial_base, polynomial_interrupt,
               polynomial.multiply(a.resized(233), b.resized(233)));
        finish("gnb-dl-pipo", normal_base, normal_interrupt,
               normal.multiply(a.resized(163), b.resized(163)));
    }

    void start(std::uint64_t base, Bits a, Bits b) {
        Bits command(32, registers::start_bit);
        access(tlm::TLM_WRITE_COMMAND, base + registers::operand(0), a);
        access(tlm::TLM_WRITE_COMMAND, base + registers::operand(1), b);
        access(tlm::TLM_WRITE_COMMAND, base + registers::control, command);
    }

    void finish(const char* device, std::uint64_t base, const sc_in<bool>& interrupt,
                const Bits& expected) {
        if (!interrupt.read()) wait(interrupt.posedge_event());
        Bits latency(32);
        Bits result(expected.width());
        access(tlm::TLM_READ_COMMAND, base + registers::latency, latency);
        access(tlm::TLM_READ_COMMAND, base + registers::result(0), result);
        right_results += result == expected ? 1 : 0;
        std::cout << sc_time_stamp() << ": " << device << " gave " << result.to_hex() << " in "
                  << latency.words()[0] << " clocks, which is "
                  << (result == expected ? "right\n" : "wrong\n");
    }

    void access(tlm::tlm_command command, std::uint64_t address, Bits& value) {
        const unsigned bytes = (value.width() + 7) / 8;
        tlm::tlm_generic_payload payload;
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(reinterpret_cast<unsigned char*>(value.mutable_words().data()));
        payload.set_data_length(bytes);
        payload.set_streaming_width(bytes);
        sc_time delay;
        socket->b_transport(payload, delay);
        if (payload.is_response_error()) {
            SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
        }
        wait(delay);
    }
};

int sc_main(int /*argc*/, char** /*argv*/) {
    using gfsim::arch::resolve;
    models::Accelerator polynomial("polynomial",
                                   resolve("pb-digit-serial", {{"m", "233"}, {"d", "4"}}),
                                   {.clock_period = sc_time(5, SC_NS)});
    models::Accelerator normal("normal", resolve("gnb-dl-pipo", {{"m", "163"}, {"d", "2"}}),
                               {.clock_period = sc_time(4, SC_NS), .pin_level = true});
    Processor processor("processor");
    Router router("router");
    sc_signal<bool> polynomial_interrupt;
    sc_signal<bool> normal_interrupt;

    processor.socket.bind(router.from_processor);
    router.to_devices.bind(polynomial.socket);
    router.to_devices.bind(normal.socket);
    polynomial.interrupt(polynomial_interrupt);
    normal.interrupt(normal_interrupt);
    processor.polynomial_interrupt(polynomial_interrupt);
    processor.normal_interrupt(normal_interrupt);

    sc_start();
    return processor.right_results == 2 ? 0 : 1;
}
