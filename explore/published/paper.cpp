#include "explore/published/paper.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include "base/text.hpp"
#include "explore/goals/expression.hpp"
#include "explore/installation.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/fields.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

using Kind = JsonNode::Kind;

constexpr int format_version = 1;

/// A group may give any of these for the cells inside it.
const std::vector<std::string> inherited_keys{
    "table",   "title",   "design",    "with",  "inputs", "technology", "vectors",
    "metric",  "formula", "tolerance", "large", "note",   "quoted",     "estimate",
    "differs", "series",  "finding",   "rows",  "columns"};

std::vector<std::string> inherited_keys_and(std::vector<std::string> keys) {
    keys.insert(keys.end(), inherited_keys.begin(), inherited_keys.end());
    return keys;
}

/// A cell and the groups around it, outermost first.
struct Scope {
    std::vector<const JsonNode*> nodes;

    const JsonNode* find(std::string_view key) const {
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
            if (const JsonNode* value = (*node)->find(key)) return value;
        }
        return nullptr;
    }
    std::string text(std::string_view key) const {
        const JsonNode* value = find(key);
        return value != nullptr ? value->text() : "";
    }
};

arch::Settings settings_of(const JsonNode& object) {
    arch::Settings settings;
    for (const JsonNode& member : object.members()) {
        std::vector<std::string> items;
        for (const JsonNode& item : member.items()) items.push_back(item.text());
        settings[member.key()] = boost::join(items, ",");
    }
    return settings;
}

/// From "pb-hybrid m=233 d=59", or {"arch": "pb-hybrid", "m": 233, "d": 59}.
std::pair<std::string, arch::Settings> read_design(const JsonNode& node) {
    if (node.is(Kind::object)) {
        arch::Settings settings = settings_of(node);
        settings.erase("arch");
        return {node.at("arch").text(), settings};
    }
    std::istringstream words(node.text());
    std::string name;
    words >> name;
    const std::vector<std::string> rest{std::istream_iterator<std::string>(words), {}};
    return {name, node.blaming([&] { return parse_settings(rest); })};
}

std::string as_words(const arch::Settings& settings) {
    std::string words;
    for (const auto& [key, value] : settings) words += fmt::format(" {}={}", key, value);
    return words;
}

/// Asks the job for a field that it does not measure by itself.
void ask_for(const std::string& field, SoftwareJob& job) {
    job.options.timed |= field == "host_ns";
    job.options.traced |= field == "trace";
    job.with_tables |= field.starts_with("tables");
}

void ask_for(const std::string& field, Job& job) {
    const Field* known = find_field(field);
    if (known == nullptr || !known->is(Field::of_energy)) return;
    job.technology->require_energy();
    job.with_energy = true;
}

/// The first of the headings whose pattern fits the id.
std::optional<Heading> heading_of(const std::string& id, const JsonNode* headings) {
    if (headings == nullptr) return std::nullopt;
    int number = 0;
    for (const JsonNode& heading : headings->members()) {
        ++number;
        for (const JsonNode& pattern : heading.items()) {
            if (fnmatch(pattern.text().c_str(), id.c_str(), 0) == 0)
                return Heading{heading.key(), number};
        }
    }
    return std::nullopt;
}

class Reader {
public:
    explicit Reader(std::filesystem::path folder) : folder_(std::move(folder)) {}

    void read_group(const JsonNode& group, std::vector<PublishedCell>& cells) {
        scope_.nodes.push_back(&group);
        for (const JsonNode& node : group.at("cells").items()) {
            if (node.find("cells") != nullptr) {
                node.allow_only(inherited_keys_and({"cells"}));
                read_group(node, cells);
                continue;
            }
            const JsonNode& id = node.at("id");
            if (!ids_.insert(id.text()).second) {
                id.refuse(fmt::format("the id {} comes twice", quote(id.text())));
            }
            scope_.nodes.push_back(&node);
            try {
                cells.push_back(read_cell(node));
            } catch (const BadInput& error) {
                throw BadInput(fmt::format("cell {}: {}", quote(id.text()), error.what()));
            }
            scope_.nodes.pop_back();
        }
        scope_.nodes.pop_back();
    }

private:
    PublishedCell read_cell(const JsonNode& node) {
        node.allow_only(inherited_keys_and({"id", "printed"}));
        PublishedCell cell{.id = node.at("id").text(),
                           .table = scope_.text("table"),
                           .title = scope_.text("title"),
                           .row = heading_of(node.at("id").text(), scope_.find("rows")),
                           .column = heading_of(node.at("id").text(), scope_.find("columns")),
                           .note = scope_.text("note"),
                           .quoted = scope_.text("quoted"),
                           .estimate = scope_.text("estimate"),
                           .differs = scope_.text("differs"),
                           .series = scope_.text("series"),
                           .finding = scope_.text("finding"),
                           .place = &node};
        read_printed(node, cell);
        if (cell.quoted.empty()) read_measurement(node, cell);
        return cell;
    }

    static void read_printed(const JsonNode& node, PublishedCell& cell) {
        // A null stands for a cell that is blank in the paper.
        if (std::ranges::count(node.members(), "printed", &JsonNode::key) == 0) node.at("printed");
        const JsonNode* printed = node.find("printed");
        if (printed == nullptr) return;
        if (printed->is(Kind::list)) {
            cell.printed = Json::array();
            for (const JsonNode& item : printed->items()) {
                const std::optional<PrintedNumber> number = read_printed_number(item.text());
                cell.printed.push_back(json_number(number ? number->value : item.number()));
            }
            return;
        }
        cell.printed_text = printed->text();
        cell.number = read_printed_number(cell.printed_text);
        cell.printed = printed->is(Kind::number) ? json_number(printed->number())
                       : printed->is(Kind::flag) ? Json(printed->flag())
                                                 : Json(cell.printed_text);
    }

    void read_measurement(const JsonNode& node, PublishedCell& cell) {
        const JsonNode* metric = scope_.find("metric");
        const JsonNode* design = scope_.find("design");
        if (metric == nullptr || design == nullptr) {
            node.refuse(
                "give a 'design' and a 'metric' to measure, or say under 'quoted' why there is "
                "none");
        }
        cell.subjects[""] = subject(*design);
        cell.metric = read_expression(*metric, cell);
        if (const JsonNode* formula = scope_.find("formula")) {
            if (!formula->is(Kind::flag) || formula->flag()) {
                cell.formula =
                    read_expression(formula->is(Kind::flag) ? node.at("printed") : *formula, cell);
            }
        }
        if (const JsonNode* large = scope_.find("large")) cell.large = large->flag();
        if (const JsonNode* tolerance = scope_.find("tolerance")) {
            cell.tolerance = tolerance->number();
            if (cell.tolerance < 0 || cell.tolerance >= 1) {
                tolerance->refuse("expected a share from 0 to below 1, such as 0.05");
            }
        }
    }

    /// Also adds the designs that it names to the cell, and asks them for what it reads.
    std::string read_expression(const JsonNode& node, PublishedCell& cell) {
        const JsonNode* others = scope_.find("with");
        const std::string& text = node.text();
        for (const Path& path : node.blaming([&] { return paths_in(text); })) {
            const JsonNode* other =
                others != nullptr && path.size() > 1 ? others->find(path[0]) : nullptr;
            if (other != nullptr) cell.subjects[path[0]] = subject(*other);
            const std::string& field = path[other != nullptr ? 1 : 0];
            auto& job = cell.subjects[other != nullptr ? path[0] : ""]->job;
            node.blaming([&] { std::visit([&](auto& kind) { ask_for(field, kind); }, job); });
        }
        return text;
    }

    SubjectPtr subject(const JsonNode& node) {
        const auto design = read_design(node);
        const JsonNode* given = scope_.find("inputs");
        const arch::Settings inputs = given != nullptr ? settings_of(*given) : arch::Settings{};
        const std::string words = design.first + as_words(design.second);
        SubjectPtr& known = subjects_[boost::join(
            std::vector<std::string>{words, as_words(inputs), scope_.text("technology"),
                                     scope_.text("vectors")},
            "\n")];
        if (known != nullptr) return known;
        known = std::make_shared<Subject>();
        known->text = node.is(Kind::object) ? words : node.text();
        if (is_software_algorithm(design.first)) {
            SoftwareJob job =
                node.blaming([&] { return software_job(design.first, design.second, inputs); });
            job.options.timed = false;
            known->job = job;
        } else {
            known->job = hardware_job(
                node.blaming([&] { return arch::resolve(design.first, design.second); }), given);
        }
        return known;
    }

    Job hardware_job(const arch::Design& design, const JsonNode* inputs) const {
        Job job{.design = design, .technology = technology()};
        if (const JsonNode* vectors = scope_.find("vectors")) {
            job.simulation.vectors = vectors->integer(1, max_vectors);
        }
        if (inputs != nullptr) {
            job.simulation.inputs = settings_of(*inputs);
            inputs->blaming([&] {
                models::parse_inputs(models::find_operation(design.operation()),
                                     models::reference_for(design), job.simulation.inputs);
            });
        }
        return job;
    }

    TechnologyPtr technology() const {
        const JsonNode* node = scope_.find("technology");
        if (node == nullptr) return load_technology(default_technology);
        const std::string& name = node->text();
        return node->blaming([&] { return load_technology(name, folder_); });
    }

    std::filesystem::path folder_;
    Scope scope_;
    std::set<std::string> ids_;
    std::map<std::string, SubjectPtr> subjects_;
};

}  // namespace

void PublishedCell::refuse(std::string_view cause) const {
    try {
        place->refuse(cause);
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("cell {}: {}", quote(id), error.what()));
    }
}

Paper read_paper(JsonNode contents, const std::string& name, const std::filesystem::path& folder) {
    Paper paper{.name = name, .source = std::make_shared<JsonNode>(std::move(contents))};
    const JsonNode& root = *paper.source;
    if (const JsonNode* format = root.find("format");
        format != nullptr && parse_integer(format->text()) != format_version) {
        format->refuse(fmt::format("this gfsim reads format {}", format_version));
    }
    root.allow_only(inherited_keys_and({"format", "paper", "citation", "cells"}));
    if (const JsonNode* given = root.find("paper")) paper.name = given->text();
    if (const JsonNode* citation = root.find("citation")) paper.citation = citation->text();
    Reader(folder).read_group(root, paper.cells);
    if (paper.cells.empty()) root.at("cells").refuse("there is no cell to compare");
    return paper;
}

Paper load_paper(const std::string& name_or_file) {
    const std::filesystem::path path =
        find_shipped("published", name_or_file).value_or(name_or_file);
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored) && !path.has_extension() &&
        !path.has_parent_path()) {
        throw BadInput(unknown_name("paper", name_or_file, shipped_names("published")));
    }
    return read_paper(read_json_file(path), path.stem(), path.parent_path());
}

}  // namespace gfsim::explore
