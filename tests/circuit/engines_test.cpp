#include <catch2/catch.hpp>
#include <random>

#include "base/integers.hpp"
#include "circuit/gates/network.hpp"
#include "circuit/operations.hpp"
#include "circuit/verify/lockstep.hpp"
#include "tests/circuit/random_logic.hpp"

using namespace gfsim;
using namespace gfsim::circuit;

namespace {

/// At every instruction-set level, on random inputs that sometimes stay as they were.
void require_agreement(Block block, int edges, std::mt19937_64& generator) {
    const int width = block.width(block.inputs.front().node);
    const Circuit circuit(share(std::move(block)));
    const FlatNetlist flat((LoweredCircuit(circuit)));
    for (const Isa isa : supported_isas()) {
        CAPTURE(name_of(isa));
        Lockstep engines(circuit, flat, isa);
        for (int edge = 0; edge < edges; ++edge) {
            engines.set_reset(edge == 4);
            for (const int port : {0, 1}) {
                if (edge > 0 && generator() % 4 == 0) continue;
                engines.set_input(port, Bits::random(width, generator));
            }
            REQUIRE_NOTHROW(engines.step());
        }
    }
}

}  // namespace

TEST_CASE("kernels and gates agree on random logic") {
    std::mt19937_64 generator(1);
    for (int seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        require_agreement(RandomLogic(seed).build(), 8, generator);
    }
}

TEST_CASE("kernels and gates agree where logic is skipped while its sources hold") {
    std::mt19937_64 generator(2);
    for (int seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        require_agreement(RandomLogic(seed).build_controller(), 24, generator);
    }
}

TEST_CASE("kernels and gates agree on large sliding forms") {
    std::mt19937_64 generator(3);
    for (int seed = 0; seed < 80; ++seed) {
        CAPTURE(seed);
        require_agreement(RandomLogic(seed).build_network(), 4, generator);
    }
}

TEST_CASE("kernels and gates agree on networks of any shape") {
    std::mt19937_64 generator(5);
    for (const int width : {1, 63, 64, 130, 700}) {
        for (const int gates : {1, 70, 6000}) {
            CAPTURE(width, gates);
            Network logic{2 * width};
            // Wide levels come of reading early nets, and deep ones of reading any.
            const auto net = [&](std::size_t most) {
                return static_cast<Net>(first_input_net + generator() % (most - first_input_net));
            };
            for (int i = 0; i < gates; ++i) {
                const auto kind = static_cast<GateKind>(generator() % 5);
                const std::size_t most = i < gates * 3 / 4 ? logic.first_gate() : logic.net_count();
                const std::array<Net, 3> inputs{net(most),
                                                kind == GateKind::inverter ? low_net : net(most),
                                                kind == GateKind::mux2 ? net(most) : low_net};
                logic.gates.push_back(Gate{inputs, 0, kind, false, false});
            }
            logic.outputs = {low_net, high_net};
            for (int i = 0; i < gates / 4 + 1; ++i) logic.outputs.push_back(net(logic.net_count()));

            Builder c("gates");
            const Word a = c.input("a", width);
            const Word y = network(std::move(logic), concat({a, c.input("b", width)}));
            c.output("y", c.reg("r", y.width()).next(y));
            require_agreement(c.finish(), 8, generator);
        }
    }
}

TEST_CASE("kernels and gates agree on convolutions and quotients past the unrolled lengths") {
    Builder c("wide");
    const Word a = c.input("a", 700);
    const Word b = c.input("b", 700);
    const SlidingForm form{
        {{0, 5}, {1, 4}}, {{0, 0}, {1, 1}}, SlidingForm::Output::per_slice, false};
    const Register z = c.reg("z", 700);
    c.output("z", z.next(sliding_products(form, a.slice(0, 2), b, a, z)));
    c.output("check", c.reg("r", 32).next(remainder(concat({a, b}), {32, 26, 23, 7, 0}, 900)));
    std::mt19937_64 generator(4);
    require_agreement(c.finish(), 12, generator);
}

TEST_CASE("a fault is seen by skipped logic, and is not kept in place of its result") {
    Builder c("counting");
    const Word held = c.reg("held", 8).when(c.input("load", 1), c.input("a", 8));
    Word value = held;
    for (int i = 0; i < 20; ++i) value = increment(value);
    c.output("y", c.reg("result", 8).next(value));
    const Circuit circuit(share(c.finish()));
    for (const Isa isa : supported_isas()) {
        WordEngine engine(circuit, isa, 0);
        engine.step();
        CHECK(engine.output(0) == Bits(8, 20));
        engine.flip(1, 7);
        engine.step();
        CHECK(engine.output(0) == Bits(8, 20));
        engine.flip(0, 0);
        engine.step();
        CHECK(engine.output(0) == Bits(8, 21));
    }
}

TEST_CASE("the engines are found to differ when one gate is changed") {
    Builder c("adder");
    c.output("y", c.reg("r", 4).next(c.input("a", 4) ^ c.input("b", 4)));
    const Circuit circuit(share(c.finish()));
    FlatNetlist flat((LoweredCircuit(circuit)));
    flat.gates[2].kind = GateKind::or2;
    Lockstep engines(circuit, flat, active_isa());
    engines.set_input(0, Bits(4, 0xf));
    engines.set_input(1, Bits(4, 0xf));
    CHECK_THROWS_WITH(engines.step(),
                      Catch::Contains("'r' is 0x0 in the word-level engine but 0x4"));
}
