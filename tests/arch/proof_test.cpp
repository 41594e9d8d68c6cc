#include "models/verify/proof.hpp"

#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "circuit/lanes/gate_engine.hpp"
#include "models/conformance.hpp"
#include "models/simulation.hpp"

using namespace gfsim;
using circuit::FlatNetlist;

namespace {

std::vector<const arch::Architecture*> provable_architectures() {
    std::vector<const arch::Architecture*> all = arch::architectures();
    std::erase_if(all, [](const auto* one) { return one->op != "mul" && one->op != "sqr"; });
    return all;
}

/// Tries all 256 inputs of a design over GF(2^4), one in each lane, with noise after the load.
bool is_right_exhaustively(const models::Reference& reference, const circuit::Block& top,
                           const FlatNetlist& flat) {
    circuit::GateEngine engine(flat);
    engine.set_reset(true);
    engine.step();
    engine.set_reset(false);
    std::vector<models::Values> inputs(256);
    for (int edge = 0; edge < 100; ++edge) {
        for (int port = 0; port < top.inputs.size(); ++port) {
            const std::string& name = top.inputs[port].name;
            for (int lane = 0; lane < 256; ++lane) {
                const Bits value = name == "start"
                                       ? Bits(1, edge == 0 ? 1 : 0)
                                       : Bits(4, (lane + 7 * edge) >> (name == "a" ? 0 : 4));
                engine.set_input(port, lane, value);
                if (edge == 0 && name != "start") inputs[lane][name] = value;
            }
        }
        engine.step();
        int done = 0;
        int right = 0;
        for (int lane = 0; lane < 256; ++lane) {
            if (engine.output(top.output_index("done"), lane).is_zero()) continue;
            ++done;
            const Bits result = engine.output(top.output_index("result"), lane);
            right += result == reference.compute(inputs[lane]).at("result") ? 1 : 0;
        }
        if (done > 0) return right == 256;
    }
    return false;
}

/// Changes the kind of one gate, or moves one of its inputs to an earlier net.
void mutate(FlatNetlist& flat, models::Generator& generator) {
    const std::size_t index = generator() % flat.gates.size();
    circuit::Gate& gate = flat.gates[index];
    if (generator() % 2 == 0) {
        gate.kind =
            static_cast<circuit::GateKind>((static_cast<int>(gate.kind) + 1 + generator() % 4) % 5);
    } else {
        gate.inputs[generator() % 2] = generator() % (flat.first_gate + index);
    }
}

}  // namespace

TEST_CASE("every multiplier and squarer is proved, on random parameters") {
    models::Generator generator(1);
    for (const arch::Architecture* architecture : provable_architectures()) {
        for (int trial = 0; trial < 4; ++trial) {
            const arch::Design design = models::random_design(*architecture, generator);
            const circuit::Circuit circuit(arch::build(design));
            const models::Proof proof =
                models::prove(design, circuit.top(), FlatNetlist(circuit::LoweredCircuit(circuit)));
            CAPTURE(design.to_string(), proof.reason);
            const int m = design.params.integer("m");
            CHECK(proof.proved);
            CHECK(proof.basis_pairs == (architecture->op == "sqr" ? m : m * m));
        }
    }
}

TEST_CASE("each change of one gate that alters the function fails the proof") {
    models::Generator generator(2);
    for (const arch::Architecture* architecture : provable_architectures()) {
        const arch::Design design =
            resolve_leniently(*architecture, {{"m", "4"}, {"d", "3"}, {"cutoff", "1"}});
        if (!design.feasible()) continue;  // GF(2^4) has no basis of type II.
        const circuit::Circuit circuit(arch::build(design));
        const models::Reference reference = models::reference_for(design);
        const FlatNetlist original((circuit::LoweredCircuit(circuit)));
        CAPTURE(design.to_string());
        REQUIRE(is_right_exhaustively(reference, circuit.top(), original));
        int altered = 0;
        for (int trial = 0; trial < 60; ++trial) {
            FlatNetlist mutant = original;
            mutate(mutant, generator);
            if (is_right_exhaustively(reference, circuit.top(), mutant)) continue;
            ++altered;
            CAPTURE(trial);
            const models::Proof proof = models::prove(design, circuit.top(), mutant);
            CHECK_FALSE(proof.proved);
            if (proof.counterexample) {
                CHECK(proof.counterexample->actual != proof.counterexample->expected);
            }
        }
        CHECK(altered > 10);
    }
}

TEST_CASE("a fault that no pair of basis elements shows still fails the proof") {
    const arch::Design design = arch::resolve("pb-digit-serial", {{"m", "8"}, {"d", "8"}});
    const circuit::Circuit circuit(arch::build(design));
    FlatNetlist flat((circuit::LoweredCircuit(circuit)));
    // Of two partial products at most one is set on the basis, so there OR equals XOR.
    const auto is_product = [&](circuit::Net net) {
        return net >= flat.first_gate &&
               flat.gates[net - flat.first_gate].kind == circuit::GateKind::and2;
    };
    const auto gate = std::ranges::find_if(flat.gates, [&](const circuit::Gate& candidate) {
        return candidate.kind == circuit::GateKind::xor2 && is_product(candidate.inputs[0]) &&
               is_product(candidate.inputs[1]);
    });
    REQUIRE(gate != flat.gates.end());
    gate->kind = circuit::GateKind::or2;
    const models::Proof proof = models::prove(design, circuit.top(), flat);
    CHECK(proof.basis_pairs == 64);
    CHECK_FALSE(proof.proved);
    CHECK_THAT(proof.reason, Catch::Contains("bilinear"));
    CHECK(proof.counterexample.has_value());
}

TEST_CASE("an inverter is outside the method") {
    CHECK_THROWS_AS(models::require_provable(arch::resolve("pb-itoh-tsujii", {{"m", "8"}})),
                    BadInput);
}

TEST_CASE("a circuit with one gate changed on purpose is reported as a mismatch") {
    const arch::Design design = arch::resolve("gnb-dl-pipo", {{"m", "163"}, {"d", "1"}});
    circuit::Block block = *arch::build(design);
    circuit::Node& slices =
        *std::ranges::find(block.nodes, circuit::Op::sliding, &circuit::Node::op);
    circuit::SlidingForm form = slices.form();
    form.products[5].a_bit ^= 1;  // One input of one AND gate.
    slices.detail = std::make_shared<const circuit::SlidingForm>(form);
    const circuit::Circuit circuit(std::make_shared<circuit::Block>(block));
    CHECK_FALSE(models::simulate(design, circuit, {}).mismatch.empty());
}
