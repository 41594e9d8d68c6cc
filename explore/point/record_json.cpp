#include <nlohmann/json.hpp>

#include "explore/point/fields.hpp"
#include "explore/point/record.hpp"

namespace gfsim::explore {
namespace {

Json cell_json(const Cell& cell) {
    if (const auto* number = std::get_if<double>(&cell)) return json_number(rounded(*number));
    const auto* text = std::get_if<std::string>(&cell);
    return text != nullptr ? Json(*text) : Json();
}

Json value_json(const arch::Value& value) {
    if (const auto* integer = std::get_if<int>(&value)) return *integer;
    if (const auto* real = std::get_if<double>(&value)) return *real;
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    if (const auto* modulus = std::get_if<arith::Modulus>(&value)) return modulus->exponents;
    return std::get<std::string>(value);
}

arch::Value value_from(const Json& json) {
    if (json.is_number_float()) return json.get<double>();
    if (json.is_number()) return json.get<int>();
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_array()) return arith::Modulus{json.get<std::vector<int>>()};
    return json.get<std::string>();
}

Json block_json(const circuit::BlockCost& block) {
    Json json;
    json["name"] = block.name;
    json["role"] = block.role == circuit::Role::core ? "core" : "support";
    json["instances"] = block.instances;
    json["and_gates"] = block.gates.and_gates;
    json["xor_gates"] = block.gates.xor_gates;
    json["mux_gates"] = block.gates.mux_gates;
    json["other_gates"] = block.gates.other_gates();
    json["inverters"] = block.gates.inverters;
    json["flip_flops"] = block.gates.flip_flops;
    json["area_um2"] = cell_json(block.area_um2);
    return json;
}

circuit::BlockCost block_from(const Json& json) {
    const auto count = [&](const char* key) { return json.at(key).get<std::int64_t>(); };
    return {.name = json.at("name"),
            .role = json.at("role") == "core" ? circuit::Role::core : circuit::Role::support,
            .instances = json.at("instances"),
            .gates = {.and_gates = count("and_gates"),
                      .xor_gates = count("xor_gates"),
                      .or_gates = count("other_gates") - count("inverters"),
                      .inverters = count("inverters"),
                      .mux_gates = count("mux_gates"),
                      .flip_flops = count("flip_flops")},
            .area_um2 = json.at("area_um2")};
}

Json step_json(const circuit::PathStep& step) {
    return {{"signal", step.signal},
            {"kind", step.kind},
            {"fan_out", step.fan_out},
            {"arrival_ns", cell_json(step.arrival_ns)}};
}

circuit::PathStep step_from(const Json& json) {
    return {json.at("signal"), json.at("kind"), json.at("fan_out"), json.at("arrival_ns")};
}

template <typename Type>
void write_named(Json& json, const char* key, const NamedValues<Type>& values) {
    for (const auto& [name, value] : values) json[key][name] = cell_json(value);
}

template <typename Type>
void read_named(const Json& json, const char* key, NamedValues<Type>& values) {
    if (!json.contains(key)) return;
    for (const auto& [name, value] : json.at(key).items()) {
        values.emplace_back(name, value.template get<Type>());
    }
}

}  // namespace

Json params_json(const arch::Params& params) {
    Json json = Json::object();
    for (const auto& [name, value] : params.entries()) json[name] = value_json(value);
    return json;
}

Json Record::to_json() const {
    Json json = Json::object();
    // An ordered object copies its members whenever it grows.
    constexpr std::size_t detail_keys = 9;
    json.get_ref<Json::object_t&>().reserve(cells_.size() + detail_keys);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
        const std::string name(result_fields()[i].name);
        if (name == "status") json["params"] = params_json(params);
        json[name] = cell_json(cells_[i]);
        if (result_fields()[i].type == FieldType::boolean && !json[name].is_null())
            json[name] = json[name] == "true";
    }
    write_named(json, "outputs", outputs);
    write_named(json, "expected", expected);
    for (const TimedOperands& witness : timing_witnesses) {
        Json& item = json["timing_witnesses"].emplace_back();
        write_named(item, "inputs", witness.inputs);
        item["latency_cycles"] = cell_json(witness.latency_cycles);
    }
    write_named(json, "phases", phases);
    write_named(json, "utilization", utilization);
    if (!notes.empty()) json["notes"] = notes;
    for (const auto& block : blocks) json["blocks"].push_back(block_json(block));
    for (const auto& step : critical_path) json["critical_path"].push_back(step_json(step));
    return json;
}

std::string Record::to_json_line() const {
    return json_line(to_json());
}

std::string Record::to_json_document() const {
    return json_document(to_json());
}

Record Record::from_json_line(std::string_view line) {
    Json json = Json::parse(line);
    Record record;
    for (const auto& [key, value] : json.items()) {
        if (value.is_null() || find_field(key) == nullptr) continue;
        if (value.is_boolean()) {
            record.set_flag(key, value);
            continue;
        }
        record.cells_[find_field(key) - result_fields().data()] =
            value.is_string() ? Cell(value.get<std::string>()) : Cell(value.get<double>());
    }
    for (const auto& [name, value] : json.at("params").items()) {
        record.params.set(name, value_from(value));
    }
    read_named(json, "outputs", record.outputs);
    read_named(json, "expected", record.expected);
    for (const Json& item : json["timing_witnesses"]) {
        record.timing_witnesses.push_back({{}, item.at("latency_cycles")});
        read_named(item, "inputs", record.timing_witnesses.back().inputs);
    }
    read_named(json, "phases", record.phases);
    read_named(json, "utilization", record.utilization);
    for (const Json& line : json["notes"]) record.notes.push_back(line);
    for (const Json& block : json["blocks"]) record.blocks.push_back(block_from(block));
    for (const Json& step : json["critical_path"]) record.critical_path.push_back(step_from(step));
    return record;
}

}  // namespace gfsim::explore
