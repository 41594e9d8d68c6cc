// bench_cases ARCH KEY=VALUE...
//
// Prints random operations with the reference's results, for a peer to repeat.

#include <nlohmann/json.hpp>
#include <systemc>

#include <iostream>

#include "explore/point/design_text.hpp"
#include "models/operation.hpp"
#include "models/simulation.hpp"

int sc_main(int argc, char** argv) try {
    using namespace gfsim;
    const std::vector<std::string> words(argv + 1, argv + argc);
    const arch::Design design =
        arch::resolve(words.at(0), explore::parse_settings(std::span(words).subspan(1)));
    const circuit::Circuit circuit(arch::build(design));
    const int count = models::find_operation(design.operation()).default_vectors;
    const circuit::Protocol& protocol = circuit.top().protocol;
    nlohmann::json all{{"interval_cycles", protocol.interval_cycles.value_or(0)},
                       {"is_stream", protocol.stream.has_value()},
                       {"blocks", protocol.stream ? models::usual_message_blocks : 1}};
    const models::Reference reference = models::reference_for(design);
    models::Generator generator;
    for (int i = 0; i < count; ++i) {
        nlohmann::json& one = all["cases"].emplace_back();
        const models::Values inputs = reference.random_inputs(generator);
        for (const auto& [port, value] : in_datapath(reference, inputs))
            one["inputs"][port] = value.to_hex();
        for (const auto& [port, value] : in_datapath(reference, reference.compute(inputs)))
            one["outputs"][port] = value.to_hex();
    }
    std::cout << all << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

int main(int argc, char** argv) {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
    return sc_core::sc_elab_and_sim(argc, argv);
}
