#include "explore/import/imported_design.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "explore/import/module_json.hpp"
#include "explore/import/module_parameters.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

std::map<std::string, std::unique_ptr<ImportedDesign>>& opened_designs() {
    static std::map<std::string, std::unique_ptr<ImportedDesign>> by_path;
    return by_path;
}

[[maybe_unused]] const bool opens_design_files = [] {
    arch::open_design_files_with([](const std::string& path) -> const arch::Architecture& {
        return ImportedDesign::open(path).architecture();
    });
    return true;
}();

/// With the file's value for a default, unless that of m or poly overrules it.
arch::Parameter as_claimed(arch::Parameter parameter, const arch::Settings& field) {
    const auto text = field.find(parameter.name);
    if (text == field.end()) return parameter;
    const arch::Value value = parameter.parse(parameter.name, text->second);
    const int m = std::stoi(field.at("m"));
    const auto usual = parameter.default_value;
    parameter.follows_from.clear();
    return std::move(parameter).not_searched().by_default(text->second, [=](const arch::Params& p) {
        const int degree = p.has("m") ? p.integer("m") : p.has("poly") ? p.modulus().degree() : m;
        return degree == m || !usual ? value : usual(p);
    });
}

}  // namespace

Sample sample_for(const Pinout& pinout, const models::Reference& reference) {
    for (const auto* pins : {&pinout.operands, &pinout.results}) {
        for (const auto& [name, pin] : *pins) {
            if (pin.width() == reference.widths.at(name)) continue;
            throw Infeasible(fmt::format("the port for {} has {}, but the operation needs {}", name,
                                         counted(pin.width(), "bit"), reference.widths.at(name)));
        }
    }
    // In a small field, a few operands would leave much to chance.
    constexpr int least_operand_bits = 192;
    const int count = std::max(3, least_operand_bits / pinout.operands.begin()->second.width());
    models::Generator generator;
    Sample sample{.max_latency_cycles = reference.max_latency_cycles};
    for (int i = 0; i < count; ++i) {
        const models::Values inputs = reference.random_inputs(generator);
        sample.operands.push_back(in_datapath(reference, inputs));
        sample.expected.push_back(in_datapath(reference, reference.compute(inputs)));
    }
    return sample;
}

ImportedDesign& ImportedDesign::open(const std::string& path) {
    std::unique_ptr<ImportedDesign>& design = opened_designs()[path];
    if (!design) design.reset(new ImportedDesign(path, read_json_file(path), {}));
    return *design;
}

Json ImportedDesign::luggage(const arch::Params& params) {
    Json json{{"path", path_}, {"text", text_}};
    for (const ModuleParameters& values : std::set{defaults_, module_parameters(params)}) {
        const auto& [module, digest, failure] = reading(values);
        json["readings"].push_back({values, module_json(module), digest, failure});
    }
    return json;
}

void ImportedDesign::unpack(const Json& luggage) {
    Readings readings;
    for (const Json& each : luggage.at("readings"))
        readings[each.at(0)] = {module_from_json(each.at(1)), each.at(2), each.at(3)};
    const std::string path = luggage.at("path");
    const JsonNode root = parse_json(luggage.at("text").get<std::string>(), path);
    std::unique_ptr<ImportedDesign>& design = opened_designs()[path];
    // Two units of one design may come from one file.
    if (design && design->text_ == root.to_json_text()) readings.merge(design->readings_);
    design.reset(new ImportedDesign(path, root, std::move(readings)));
}

ImportedDesign::ImportedDesign(std::string path, const JsonNode& root, Readings readings)
    : path_(std::move(path)),
      text_(root.to_json_text()),
      file_(read_design_file(root)),
      readings_(std::move(readings)) {
    architecture_ = {
        .name = file_.name,
        .op = file_.op,
        .summary = printable(fmt::format("Imported from {}", file_.sources.files.front().string())),
        .parameters = parameters(),
        .build = [this](const arch::Params& params) { return build(params, Use::alone); },
        .build_as_unit = [this](const arch::Params& params) { return build(params, Use::as_unit); },
        .file = path_,
        .digest =
            [this](const arch::Params& params) {
                return Digest::of(text_).to_hex() + reading(module_parameters(params)).digest;
            }};
    defaults_ = module_parameters(arch::resolve_leniently(architecture_, {}).params);

    for (arch::Parameter& parameter : architecture_.parameters)
        parameter.checks.emplace_back(
            [this](const arch::Params& params) { require_claimed_field(params); });
    try {
        architecture_.is_bit_parallel = pinout(defaults_).is_combinational();
    } catch (const Infeasible& error) {
        throw BadInput(fmt::format("{}: {}", printable(path_), error.what()));
    }
    if (!file_.parameters.empty() || !reading(defaults_).module.first_undefined.empty())
        architecture_.build_with_ones = [this](const arch::Params& params) {
            return build(params, Use::with_ones);
        };
    architecture_ = arch::with_passes(std::move(architecture_));
}

std::vector<arch::Parameter> ImportedDesign::parameters() const {
    std::vector<arch::Parameter> all;
    for (const arch::Parameter& parameter : field_parameters(file_.op, file_.field))
        all.push_back(as_claimed(parameter, file_.field));
    for (const auto& [name, values] : file_.parameters) {
        if (name != "m") all.push_back(declared_parameter(name, values));
    }
    return all;
}

ModuleParameters ImportedDesign::module_parameters(const arch::Params& params) const {
    ModuleParameters values;
    for (const auto& [name, texts] : file_.parameters)
        values[name] = verilog_value(*params.find(name), texts.front());
    return values;
}

void ImportedDesign::require_claimed_field(const arch::Params& params) const {
    for (const auto& [name, texts] : file_.parameters) {
        const arch::Value* value = params.find(name);
        if (value != nullptr && verilog_value(*value, texts.front()) != defaults_.at(name)) return;
    }
    for (const auto& [key, claimed] : file_.field) {
        const arch::Value* value = params.find(key);
        if (value == nullptr || arch::to_text(*value) == claimed) continue;
        throw Infeasible(fmt::format("{} is for {}={}, not {}", printable(path_), key, claimed,
                                     arch::to_text(*value)));
    }
}

// What is left at the source's default may follow from what is not.
ModuleParameters ImportedDesign::overrides_for(const ModuleParameters& values) const {
    ModuleParameters overrides = values;
    std::erase_if(overrides, [&](const auto& entry) {
        return !overridden_.contains(entry.first) && entry.second == defaults_.at(entry.first);
    });
    return overrides;
}

const ImportedDesign::Reading& ImportedDesign::reading(const ModuleParameters& values) {
    if (const auto known = readings_.find(values); known != readings_.end()) return known->second;
    try {
        Elaboration read = values == defaults_ ? elaborate_sparingly(file_.sources, values)
                                               : elaborate(file_.sources, overrides_for(values));
        if (values == defaults_) overridden_ = read.overridden;
        // The gates count too, since another Yosys may make others of the same files.
        const Digest digest =
            Digest::of(read.digest.to_hex() + json_line(module_json(read.module)));
        return readings_[values] = {std::move(read.module), digest.to_hex()};
    } catch (const BadInput& error) {
        const std::string before = values == defaults_ ? "" : reading(defaults_).digest;
        return readings_[values] = {.digest = before + Digest::of(error.what()).to_hex(),
                                    .failure = error.what()};
    }
}

Pinout ImportedDesign::pinout(const ModuleParameters& values) {
    const Reading& read = reading(values);
    if (!read.failure.empty()) throw Infeasible(read.failure);
    const models::Operation& operation = models::find_operation(file_.op);
    Pinout pins(read.module, file_.conventions, operation.inputs, operation.outputs);
    // Other values may take another time, which is then measured.
    if (values != defaults_) pins.latency.reset();
    return pins;
}

circuit::Block ImportedDesign::build(const arch::Params& params, Use use) {
    const std::pair key(params.to_string(), use);
    if (const auto known = blocks_.find(key); known != blocks_.end()) return known->second;
    try {
        Pinout pins = pinout(module_parameters(params));
        if (pins.is_combinational() && !architecture_.is_bit_parallel) {
            pins.latency = 0;
            for (const auto& [name, pin] : pins.operands) pins.held.insert(name);
        }
        if (architecture_.is_bit_parallel && !pins.is_combinational())
            throw Infeasible("it has registers only with these parameters; import it with them");
        const Baseline baseline(pins,
                                sample_for(pins, models::reference_for({&architecture_, params})));
        Adapter adapter =
            architecture_.is_bit_parallel ? Adapter() : fit(baseline, use == Use::as_unit).adapter;
        adapter.choices.undefined_is_one = use == Use::with_ones;
        if (architecture_.is_bit_parallel) return blocks_[key] = bare_logic(pins, adapter.choices);
        circuit::Block block = adapted(pins, adapter);
        for (const std::string& line : additions(adapter))
            block.notes.push_back("added as support: " + line);
        return blocks_[key] = std::move(block);
    } catch (const Infeasible& error) {
        throw Infeasible(fmt::format("{}: {}", printable(path_), error.what()));
    }
}

}  // namespace gfsim::explore
