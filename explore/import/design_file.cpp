#include "explore/import/design_file.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include "arch/curve_parameters.hpp"
#include "base/text.hpp"
#include "explore/import/module_parameters.hpp"
#include "explore/installation.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/fields.hpp"
#include "explore/text/table.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

std::string one_of(const JsonNode& node, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find_if(choices, [&](const std::string& choice) {
        return boost::iequals(choice, trim(node.text()));
    });
    if (found == choices.end()) node.refuse(unknown_name("value", node.text(), choices));
    return *found;
}

std::span<const JsonNode> members_of(const JsonNode* object) {
    return object != nullptr ? object->members() : std::span<const JsonNode>();
}

std::span<const JsonNode> items_of(const JsonNode* list) {
    return list != nullptr ? list->items() : std::span<const JsonNode>();
}

arch::Settings read_field(const JsonNode& root, const std::string& op) {
    arch::Settings field;
    for (const std::string& key : field_keys()) {
        // A list of exponents is one polynomial.
        for (const JsonNode& item : items_of(root.find(key)))
            field[key] += (field[key].empty() ? "" : ",") + item.text();
    }
    const arch::Architecture claim{.name = op, .op = op, .parameters = field_parameters(op, field)};
    for (const auto& [key, text] : field) {
        const arch::Parameter* parameter = claim.find_parameter(key);
        if (parameter == nullptr)
            root.at(key).refuse(fmt::format("op={} does not take it here", op));
        root.at(key).blaming([&, &key = key, &text = text] { parameter->parse(key, text); });
    }
    const arch::Design design = root.blaming([&] { return arch::resolve_leniently(claim, field); });
    if (!design.feasible()) root.refuse(design.infeasible_reason);
    for (const auto& [key, value] : design.params.entries()) field[key] = arch::to_text(value);
    return field;
}

Sources read_sources(const JsonNode& root) {
    Sources sources;
    for (const JsonNode& file : root.at("sources").items()) sources.files.push_back(file.path());
    if (sources.files.empty()) root.at("sources").refuse("the list is empty");
    for (const JsonNode& folder : items_of(root.find("include_dirs")))
        sources.include_dirs.push_back(folder.path());
    for (const JsonNode& define : members_of(root.find("defines")))
        sources.defines[define.key()] = define.is(JsonNode::Kind::null) ? "" : define.text();
    if (const JsonNode* top = root.find("top")) sources.top = trim(top->text());
    if (const JsonNode* reader = root.find("reader"))
        sources.reader = one_of(*reader, reader_names());
    return sources;
}

Conventions read_conventions(const JsonNode& root, const models::Operation& operation) {
    Conventions conventions;
    std::vector<std::string> inputs = operation.inputs;
    if (const JsonNode* ports = root.find("ports")) {
        std::vector<std::string> ours = control_ports();
        for (const auto* names : {&operation.inputs, &operation.outputs})
            ours.insert(ours.end(), names->begin(), names->end());
        ports->allow_only(ours);
        for (const JsonNode& port : ports->members())
            conventions.ports[port.key()] = port.is(JsonNode::Kind::null) ? "" : trim(port.text());
    }
    for (const JsonNode& tie : members_of(root.find("tie")))
        conventions.ties[tie.key()] = tie.blaming([&] { return constant_of(tie.text()); });
    inputs.emplace_back("start");
    for (const JsonNode& held : items_of(root.find("hold")))
        conventions.hold.insert(one_of(held, inputs));
    if (const JsonNode* latency = root.find("latency"))
        conventions.latency = static_cast<int>(latency->integer(0, max_declared_latency));
    if (const JsonNode* order = root.find("bit_order"))
        conventions.is_reflected = one_of(*order, {"plain", "reflected"}) == "reflected";
    return conventions;
}

Json value_json(const std::string& text) {
    const std::optional<std::int64_t> number = parse_integer(text);
    return number && std::to_string(*number) == text ? Json(*number) : Json(text);
}

Json paths_json(const std::vector<std::filesystem::path>& paths,
                const std::filesystem::path& folder) {
    Json json = Json::array();
    for (const std::filesystem::path& path : paths) {
        // The name is kept, since a link's target may have another extension.
        const auto place = proximate(absolute(path).parent_path(), absolute(folder / "."));
        json.push_back((place / path.filename()).lexically_normal().string());
    }
    return json;
}

}  // namespace

const std::vector<std::string>& control_ports() {
    static const std::vector<std::string> names{"clk", "rst", "init", "start", "done"};
    return names;
}

std::vector<arch::Parameter> field_parameters(const std::string& op, const arch::Settings& field) {
    arch::Architecture all{.parameters = {arch::field_degree()}};
    if (field.contains("T") || op != "poly_mul")
        all.parameters.push_back(field.contains("T") ? arch::basis_type() : arch::modulus());
    for (const arch::Architecture* other : arch::architectures()) {
        if (other->op == op && other->find_parameter("curve") != nullptr) {
            return field.contains("T") ? arch::curve_parameters_in_any_basis({})
                                       : arch::curve_parameters();
        }
        for (const arch::Parameter& parameter : other->parameters) {
            const bool is_wanted =
                other->op_for ? op != other->op && field.contains(parameter.name) : op == other->op;
            if (is_wanted && parameter.defines_function && !parameter.makes_basis_normal &&
                parameter.name != "poly" && all.find_parameter(parameter.name) == nullptr)
                all.parameters.push_back(parameter);
        }
    }
    return all.parameters;
}

std::vector<std::string> field_keys() {
    std::vector<std::string> keys{"m", "curve", "basis"};
    for (const arch::Architecture* architecture : arch::architectures()) {
        for (const arch::Parameter& parameter : architecture->parameters) {
            if (parameter.defines_function && std::ranges::count(keys, parameter.name) == 0)
                keys.push_back(parameter.name);
        }
    }
    return keys;
}

bool is_reserved_key(const std::string& name) {
    static const std::set<std::string> names{"poly",   "T",      "curve",  "basis",
                                             "points", "pareto", "command"};
    return names.contains(name) || find_field(name) != nullptr || is_platform_parameter(name);
}

DesignFile read_design_file(const JsonNode& root) {
    if (root.is(JsonNode::Kind::object) && root.find("sources") == nullptr)
        root.refuse("this is no design file, since it has no 'sources'; 'gfsim import' writes one");
    if (const JsonNode* format = root.find("format");
        format != nullptr && format->number() != design_file_format) {
        format->refuse(fmt::format("this gfsim reads design files of format {}, not {}",
                                   design_file_format, format->text()));
    }
    std::vector<std::string> keys = field_keys();
    keys.insert(keys.end(), {"format", "written_by", "name", "description", "op", "bit_order",
                             "sources", "include_dirs", "defines", "top", "reader", "parameters",
                             "source_defaults", "ports", "tie", "hold", "latency"});
    root.allow_only(keys);

    DesignFile file{.op = one_of(root.at("op"), models::operation_names()),
                    .sources = read_sources(root)};
    file.field = read_field(root, file.op);
    file.conventions = read_conventions(root, models::find_operation(file.op));
    const JsonNode* name = root.find("name");
    file.name = printable(name != nullptr ? std::string(trim(name->text())) : "");
    if (file.name.empty()) file.name = printable(file.sources.files.front().stem().string());
    for (const JsonNode& parameter : members_of(root.find("parameters"))) {
        const std::string& key = parameter.key();
        if (!is_identifier(key)) parameter.refuse("this is no name of a parameter");
        if (is_reserved_key(key) || (key != "m" && file.field.contains(key)))
            parameter.refuse(
                "gfsim has its own use for this name; rename the parameter, or leave it at its "
                "default");
        std::vector<std::string>& values = file.parameters[key];
        for (const JsonNode& value : parameter.items()) values.emplace_back(trim(value.text()));
        if (values.empty()) parameter.refuse("the list is empty");
        parameter.blaming([&] { declared_parameter(key, values); });
    }
    for (const JsonNode& value : members_of(root.find("source_defaults")))
        file.source_defaults[value.key()] = trim(value.text());
    return file;
}

std::string design_file_text(const DesignFile& file, const std::filesystem::path& folder) {
    const auto& [name, op, field, sources, parameters, conventions, source_defaults] = file;
    Json json{{"format", design_file_format},
              {"written_by", fmt::format("gfsim {} ({})", program_version(), blank_seal)},
              {"name", name},
              {"op", op}};
    for (const arch::Parameter& parameter : field_parameters(op, field)) {
        if (field.contains(parameter.name))
            json[parameter.name] = value_json(field.at(parameter.name));
    }
    json["bit_order"] = conventions.is_reflected ? "reflected" : "plain";
    json["sources"] = paths_json(sources.files, folder);
    if (!sources.include_dirs.empty())
        json["include_dirs"] = paths_json(sources.include_dirs, folder);
    if (!sources.defines.empty()) json["defines"] = sources.defines;
    if (!sources.top.empty()) json["top"] = sources.top;
    if (!sources.reader.empty()) json["reader"] = sources.reader;
    for (const auto& [key, values] : parameters)
        json["parameters"][key] = value_json(values.front());
    for (const auto& [key, value] : source_defaults)
        json["source_defaults"][key] = value_json(value);
    for (const auto& [ours, theirs] : conventions.ports)
        json["ports"][ours] = theirs.empty() ? Json() : Json(theirs);
    for (const auto& [port, value] : conventions.ties)
        json["tie"][port] =
            value.bit_length() <= 1 ? Json(value.bit_length()) : Json(value.to_hex());
    if (!conventions.hold.empty()) json["hold"] = conventions.hold;
    if (conventions.latency) json["latency"] = *conventions.latency;
    return json_document(json);
}

FileKind design_file_kind() {
    return marked_near_start(R"("written_by": "gfsim )");
}

}  // namespace gfsim::explore
