#include "explore/import/module_json.hpp"

#include <nlohmann/json.hpp>

namespace gfsim::circuit {

// NOLINTBEGIN(misc-use-internal-linkage,readability-identifier-naming): the library looks them up.
void to_json(nlohmann::json& json, const Gate& gate) {
    json = {GateKind{gate.kind}, gate.inputs[0], gate.inputs[1], gate.inputs[2]};
}

void from_json(const nlohmann::json& json, Gate& gate) {
    gate = Gate{{json.at(1).get<Net>(), json.at(2).get<Net>(), json.at(3).get<Net>()},
                0,
                json.at(0).get<GateKind>()};
}
// NOLINTEND(misc-use-internal-linkage,readability-identifier-naming)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Network, input_bits, gates)

}  // namespace gfsim::circuit

namespace gfsim::explore {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Module::Port, name, is_input, nets, first_index, index_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Module::FlipFlop, register_name, data, enable, clear, cleared,
                                   has_initial, initial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Module, name, ports, clock, logic, first_flip_flop, flip_flops,
                                   undriven, first_undefined)

Json module_json(const Module& module) {
    return nlohmann::json(module);
}

Module module_from_json(const Json& json) {
    return nlohmann::json(json).get<Module>();
}

}  // namespace gfsim::explore
