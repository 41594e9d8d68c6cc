#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "arch/bus_parameters.hpp"
#include "base/errors.hpp"
#include "circuit/builder.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/io/json_output.hpp"
#include "explore/point/design_text.hpp"
#include "explore/text/table.hpp"
#include "models/verify/proof.hpp"

namespace gfsim::explore {
namespace {

Json to_json(const models::Proof& proof) {
    Json json{{"proved", proof.proved}, {"basis_pairs", proof.basis_pairs}};
    if (proof.proved) {
        json["latency_cycles"] = proof.latency_cycles;
        return json;
    }
    json["reason"] = proof.reason;
    Json& example = json["counterexample"];
    if (!proof.counterexample) return json;
    for (const auto& [port, value] : proof.counterexample->inputs) {
        example["inputs"][port] = value.to_hex();
    }
    example["expected"] = proof.counterexample->expected.to_hex();
    example["actual"] = proof.counterexample->actual.to_hex();
    return json;
}

void print_text(const arch::Design& design, const models::Proof& proof) {
    if (proof.proved) {
        const bool is_square = design.operation() == "sqr";
        fmt::print(
            "{} is right for all 2^{} inputs:\n  done rises after {}, whatever the operands\n",
            short_text(design), design.params.integer("m") * (is_square ? 1 : 2),
            counted(proof.latency_cycles, "clock"));
        if (proof.is_exhaustive) {
            fmt::print("  the result depends on them alone\n  the gates are right on every one\n");
        } else {
            fmt::print(
                "  every bit of the result is {} in them\n  the gates are right on all {} of the "
                "basis\n",
                is_square ? "linear" : "bilinear",
                counted(proof.basis_pairs, is_square ? "element" : "pair"));
        }
        return;
    }
    fmt::print("{} is not proved: {}\n", short_text(design), proof.reason);
    if (!proof.counterexample) return;
    Table table;
    for (const auto& [port, value] : proof.counterexample->inputs)
        table.add({port, value.to_hex()});
    table.add({"expected", proof.counterexample->expected.to_hex()});
    table.add({"actual", proof.counterexample->actual.to_hex()});
    fmt::print("{}", table.to_string(2));
}

models::Proof proof_of(const arch::Design& design, const circuit::BlockPtr& top) {
    const circuit::FlatNetlist flat((circuit::LoweredCircuit(circuit::Circuit(top))));
    return models::prove(design, *top, flat);
}

models::Proof proof_in_every_reading(const arch::Design& design) {
    models::Proof proof = proof_of(design, arch::build(design));
    if (!proof.proved || !design.architecture->stricter_readings) return proof;
    for (auto& [condition, block] : design.architecture->stricter_readings(design.params)) {
        models::Proof stricter = proof_of(design, circuit::share(std::move(block)));
        stricter.reason = fmt::format("{}, {}", condition, stricter.reason);
        if (!stricter.proved) return stricter;
    }
    return proof;
}

int prove(const Arguments& arguments) {
    const arch::Design design = circuit_from(arguments);
    if (arch::has_bus(design.platform)) {
        throw BadInput(
            "a proof is of the design without its bus.protocol; 'gfsim check' tests the bus");
    }
    models::require_provable(design);
    const models::Proof proof = proof_in_every_reading(design);
    if (arguments.has("json")) {
        print_json(to_json(proof));
    } else {
        print_text(design, proof);
    }
    return proof.proved ? exit_success : exit_failure;
}

const CommandRegistration prove_command({
    .name = "prove",
    .operands = "ARCH KEY=VALUE...",
    .summary = "Prove a multiplier or a squarer right for all inputs",
    .options = {json_option()},
    .run = prove,
});

}  // namespace
}  // namespace gfsim::explore
