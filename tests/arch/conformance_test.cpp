// The suite that every registered architecture goes through.

#include "models/conformance.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/lanes/gate_engine.hpp"
#include "models/core.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;

namespace {

arch::Settings field_of_vector(const nlohmann::json& vector) {
    arch::Settings settings{{"m", vector["m"].dump()}};
    if (vector.contains("T")) settings["T"] = vector["T"].dump();
    if (vector.contains("poly")) {
        settings["poly"] = arith::Modulus{vector["poly"].get<std::vector<int>>()}.to_string();
    }
    if (vector["op"] == "spb_mul") settings["shift"] = vector["poly"][1].dump();
    return settings;
}

/// Runs the vectors of one file through every architecture that offers their operation.
void check_vectors(const std::string& file, const std::string& basis_key) {
    const nlohmann::json vectors = test::load_data(file)["vectors"];
    std::vector<int> runs(vectors.size());
    for (const arch::Architecture* architecture : arch::architectures()) {
        if (architecture->find_parameter(basis_key) == nullptr) continue;
        std::map<std::string, std::unique_ptr<models::Core>> cores;
        for (std::size_t i = 0; i < vectors.size(); ++i) {
            const nlohmann::json& vector = vectors[i];
            if (vector["op"] != architecture->op && !architecture->op_for) continue;
            const arch::Design design = resolve_leniently(*architecture, field_of_vector(vector));
            if (!design.feasible() || vector["op"] != design.operation()) continue;
            auto& core = cores[design.to_string()];
            if (!core) core = std::make_unique<models::Core>(design);
            models::Values inputs;
            for (const auto& [name, hex] : vector["inputs"].items()) {
                inputs[name] = Bits::from_hex(hex.get<std::string>(), vector["m"]);
            }
            CAPTURE(design.to_string(), i);
            CHECK(core->run(inputs, 10'000'000).outputs.at("result").to_hex() ==
                  vector["result"].get<std::string>());
            ++runs[i];
        }
    }
    CHECK(std::ranges::count(runs, 0) == 0);
}

/// Shift and add, sharing nothing with arith/.
unsigned aes_product(unsigned a, unsigned b) {
    unsigned product = 0;
    for (; b != 0; b >>= 1, a = a << 1 ^ (a >> 7) * 0x11b) product ^= (b & 1) * a;
    return product;
}

}  // namespace

TEST_CASE("every architecture conforms on random parameters, at every instruction-set level") {
    const std::vector<Isa> levels = supported_isas();
    for (const arch::Architecture* architecture : arch::architectures()) {
        models::Generator generator(1);
        for (int trial = 0; trial < 24; ++trial) {
            const arch::Design design = models::random_design(*architecture, generator);
            const Isa isa = levels[trial % levels.size()];
            CAPTURE(design.to_string(), name_of(isa));
            const circuit::Circuit circuit(arch::build(design));
            CHECK_NOTHROW(models::check_conformance(design, circuit, generator, isa));
        }
    }
}

TEST_CASE("every architecture says what it is") {
    for (const arch::Architecture* architecture : arch::architectures()) {
        CAPTURE(architecture->name);
        CHECK_FALSE(architecture->summary.empty());
        CHECK_FALSE(architecture->source.empty());
        for (const arch::Parameter& parameter : architecture->parameters) {
            CHECK_FALSE(parameter.help.empty());
        }
    }
}

TEST_CASE("the polynomial-basis vectors pass through every circuit") {
    check_vectors("vectors-poly.json", "poly");
}

TEST_CASE("the normal-basis vectors pass through every circuit", "[slow]") {
    check_vectors("vectors-gnb.json", "T");
}

TEST_CASE("all products of the AES field pass through the gates of every polynomial multiplier") {
    REQUIRE(aes_product(0x57, 0x83) == 0xc1);
    for (const arch::Architecture* architecture : arch::architectures()) {
        if (architecture->op != "mul" || architecture->find_parameter("poly") == nullptr) continue;
        CAPTURE(architecture->name);
        const circuit::Circuit circuit(arch::build(resolve_leniently(
            *architecture, {{"poly", "8,4,3,1,0"}, {"d", "3"}, {"cutoff", "2"}})));
        const circuit::Block& top = circuit.top();
        const circuit::FlatNetlist flat((circuit::LoweredCircuit(circuit)));
        circuit::GateEngine engine(flat);
        for (int b = 0; b < 256; ++b) engine.set_input(top.input_index("b"), b, Bits(8, b));
        int wrong = 0;
        for (int a = 0; a < 256; ++a) {
            engine.set_input(top.input_index("a"), Bits(8, a));
            for (int edge = 0; edge == 0 || engine.output(top.output_index("done"), 0).is_zero();
                 ++edge) {
                REQUIRE(edge < 100);
                engine.set_input(top.input_index("start"), Bits(1, edge == 0 ? 1 : 0));
                engine.step();
            }
            for (int b = 0; b < 256; ++b) {
                wrong += engine.output(top.output_index("result"), b) != Bits(8, aes_product(a, b))
                             ? 1
                             : 0;
            }
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("moduli with high or many terms work in every polynomial-basis field unit") {
    const std::string modulus =
        GENERATE("4,3,2,1,0", "10,9,8,7,6,5,4,3,2,1,0", "233,159,0", "64,4,3,1,0");
    models::Generator generator(2);
    for (const arch::Architecture* architecture : arch::architectures()) {
        if (!architecture->name.starts_with("pb-")) continue;
        if (architecture->name == "pb-composite-inverse" && !modulus.starts_with("4,")) continue;
        const arch::Design design = arch::resolve(architecture->name, {{"poly", modulus}});
        CAPTURE(design.to_string());
        const models::Reference reference = models::reference_for(design);
        const models::Values inputs = reference.random_inputs(generator);
        CHECK(models::Core(design).run(inputs, 100'000).outputs == reference.compute(inputs));
    }
}

TEST_CASE("conformance fails for a controller that ignores reset") {
    const arch::Design design = arch::resolve("gnb-dl-pipo", {{"m", "11"}, {"d", "2"}});
    circuit::Block block = *arch::build(design);
    for (circuit::Node& node : block.nodes) {
        if (node.op == circuit::Op::reset) node = {circuit::Op::constant, 1, {}, 0, Bits(1)};
    }
    models::Generator generator(3);
    const circuit::Circuit circuit(std::make_shared<circuit::Block>(block));
    CHECK_THROWS_WITH(models::check_conformance(design, circuit, generator),
                      Catch::Contains("after a reset in mid-operation, done is high"));
}
