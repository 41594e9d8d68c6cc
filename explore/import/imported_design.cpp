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
    if (design) return *design;
    std::unique_ptr<ImportedDesign> opened(new ImportedDesign(path, read_json_file(path)));
    opened->read_defaults();
    opened->declare();
    design = std::move(opened);
    return *design;
}

Json ImportedDesign::luggage(const arch::Params& params) {
    Json json{{"path", path_}, {"text", text_}, {"parameters", file_.parameters}};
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
    design.reset(new ImportedDesign(path, root));
    design->readings_ = std::move(readings);
    luggage.at("parameters").get_to(design->file_.parameters);
    design->declare();
}

ImportedDesign::ImportedDesign(std::string path, const JsonNode& root)
    : path_(std::move(path)), text_(root.to_json_text()), file_(read_design_file(root)) {}

ModuleParameters ImportedDesign::default_parameters() const {
    const arch::Architecture declared{
        .name = file_.name, .op = file_.op, .parameters = parameters()};
    return module_parameters(arch::resolve_leniently(declared, {}).params);
}

void ImportedDesign::read_defaults() {
    const auto follows_source = [&](const auto& parameter) {
        const auto copied = file_.source_defaults.find(parameter.first);
        return copied != file_.source_defaults.end() &&
               copied->second == file_.parameters.at(parameter.first).front();
    };
    ModuleParameters own = default_parameters();
    std::erase_if(own, follows_source);
    try {
        Elaboration read = elaborate_sparingly(file_.sources, own);
        for (const auto& [name, was] : file_.source_defaults) {
            if (own.contains(name) || !file_.parameters.contains(name)) continue;
            if (read.module.parameters.contains(name)) {
                file_.parameters[name].front() = read.module.parameters[name];
            } else {
                file_.parameters.erase(name);
            }
        }
        overridden_ = read.overridden;
        readings_[default_parameters()] = Reading::of(std::move(read));
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", printable(path_), error.what()));
    }
}

void ImportedDesign::declare() {
    defaults_ = default_parameters();
    architecture_ = {
        .name = file_.name,
        .op = file_.op,
        .summary = printable(fmt::format("Imported from {}", file_.sources.files.front().string())),
        .parameters = parameters(),
        .build = [this](const arch::Params& params) { return build(params, false); },
        .build_as_unit = [this](const arch::Params& params) { return build(params, true); },
        .file = path_,
        .digest =
            [this](const arch::Params& params) {
                return Digest::of(text_).to_hex() + reading(module_parameters(params)).digest;
            },
        .stricter_readings =
            [this](const arch::Params& params) { return stricter_readings(params); }};

    for (arch::Parameter& parameter : architecture_.parameters)
        parameter.checks.emplace_back(
            [this](const arch::Params& params) { require_claimed_field(params); });
    try {
        architecture_.is_bit_parallel = pinout(defaults_).is_combinational();
    } catch (const Infeasible& error) {
        throw BadInput(fmt::format("{}: {}", printable(path_), error.what()));
    }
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

ImportedDesign::Reading ImportedDesign::Reading::of(Elaboration read) {
    // The gates count too, since another Yosys may make others of the same files.
    const Digest digest = Digest::of(read.digest.to_hex() + json_line(module_json(read.module)));
    return {std::move(read.module), digest.to_hex()};
}

const ImportedDesign::Reading& ImportedDesign::reading(const ModuleParameters& values) {
    if (const auto known = readings_.find(values); known != readings_.end()) return known->second;
    try {
        return readings_[values] = Reading::of(elaborate(file_.sources, overrides_for(values)));
    } catch (const BadInput& error) {
        return readings_[values] = {
                   .digest = readings_.at(defaults_).digest + Digest::of(error.what()).to_hex(),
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

Pinout ImportedDesign::driven_pinout(const arch::Params& params) {
    Pinout pins = pinout(module_parameters(params));
    if (pins.is_combinational() && !architecture_.is_bit_parallel) {
        pins.latency = 0;
        for (const auto& [name, pin] : pins.operands) pins.held.insert(name);
    }
    if (architecture_.is_bit_parallel && !pins.is_combinational())
        throw Infeasible("it has registers only with these parameters; import it with them");
    return pins;
}

const Fit& ImportedDesign::fitted(const arch::Params& params, bool is_for_unit) {
    const std::pair key(params.to_string(), is_for_unit);
    if (const auto known = fits_.find(key); known != fits_.end()) return known->second;
    try {
        const Pinout pins = driven_pinout(params);
        const Baseline baseline(pins,
                                sample_for(pins, models::reference_for({&architecture_, params})));
        return fits_[key] = pins.is_combinational() ? Fit() : fit(baseline, is_for_unit);
    } catch (const Infeasible& error) {
        throw Infeasible(fmt::format("{}: {}", printable(path_), error.what()));
    }
}

circuit::Block ImportedDesign::build(const arch::Params& params, bool is_for_unit) {
    const Adapter& adapter = fitted(params, is_for_unit).adapter;
    const Pinout pins = driven_pinout(params);
    if (pins.is_combinational()) return bare_logic(pins, adapter.choices);
    circuit::Block block = adapted(pins, adapter);
    for (const std::string& line : additions(adapter))
        block.notes.push_back("added as support: " + line);
    return block;
}

std::vector<std::pair<std::string, circuit::Block>> ImportedDesign::stricter_readings(
    const arch::Params& params) {
    const Fit& found = fitted(params, false);
    const Pinout pins = driven_pinout(params);
    std::vector<std::pair<std::string, circuit::Block>> blocks;
    Adapter adapter = found.without_reset.value_or(found.adapter);
    if (found.without_reset)
        blocks.emplace_back("without the reset that gfsim adds before each start",
                            adapted(pins, adapter));
    adapter.choices.undefined_is_noise = true;
    if (!pins.module->first_undefined.empty())
        blocks.emplace_back("where its undefined bits may be anything",
                            block_to_try(pins, adapter));
    return blocks;
}

}  // namespace gfsim::explore
