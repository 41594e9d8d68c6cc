#include "explore/sweep/quoted.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include "arith/named_curves.hpp"
#include "base/text.hpp"
#include "explore/io/json_input.hpp"
#include "explore/published/printed_number.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

/// An operation and a curve are spelt as records spell them.
std::string quoted_text(const JsonNode& node) {
    const std::string& text = node.text();
    if (trim(text).empty()) node.refuse("the text is empty");
    if (node.key() == "op") {
        const std::string name = boost::to_lower_copy(std::string(trim(text)));
        const std::vector<std::string> known = models::operation_names();
        if (std::ranges::count(known, name) == 0)
            node.refuse(unknown_name("operation", text, known));
        return name;
    }
    if (node.key() == "curve") return node.blaming([&] { return arith::named_curve(text).name; });
    return text;
}

double quoted_figure(const JsonNode& node) {
    const std::optional<PrintedNumber> printed =
        node.is(JsonNode::Kind::text) ? read_printed_number(node.text()) : std::nullopt;
    return printed ? printed->value : node.number();
}

QuotedPoint read_quoted_point(const JsonNode& own, const JsonNode& shared,
                              const std::vector<std::string>& keys, const Goals& goals) {
    own.allow_only(keys);
    if (shared.find("name") == nullptr) own.at("name");
    QuotedPoint point;
    bool has_result = false;
    for (const std::string& key : keys) {
        const JsonNode* node = own.find(key) != nullptr ? own.find(key) : shared.find(key);
        if (node == nullptr) continue;
        if (std::ranges::count(quoted_text_keys(), key) > 0) {
            point.texts.emplace_back(key, quoted_text(*node));
            continue;
        }
        point.figures.emplace_back(key, quoted_figure(*node));
        if (std::ranges::count(goals.metrics, key, &Metric::name) == 0 &&
            point.figures.back().second < 0)
            node->refuse("a figure cannot be negative");
        has_result = has_result || !goals.is_parameter(key);
    }
    if (!has_result) own.refuse(R"(there is no figure to quote, such as "area_ge": 21000)");
    return point;
}

}  // namespace

const std::vector<std::string>& quoted_text_keys() {
    static const std::vector<std::string> keys{"name", "source", "technology", "op", "curve"};
    return keys;
}

std::vector<QuotedPoint> read_quoted(const JsonNode& object, const Goals& goals) {
    const JsonNode* list = object.find("quoted");
    if (list == nullptr) return {};
    std::vector<std::string> keys = quoted_text_keys();
    for (const std::string& name : goal_names(true)) keys.push_back(name);
    for (const Metric& metric : goals.metrics) keys.push_back(metric.name);
    std::vector<std::string> shared_keys = keys;
    shared_keys.emplace_back("points");

    constexpr std::size_t max_points = 1000;
    std::vector<QuotedPoint> points;
    for (const JsonNode& entry : list->items()) {
        entry.allow_only(shared_keys);
        const JsonNode* members = entry.find("points");
        for (const JsonNode& own : members != nullptr ? members->items() : std::span(&entry, 1)) {
            if (points.size() == max_points) own.refuse("at most 1,000 points can be quoted");
            points.push_back(read_quoted_point(own, entry, keys, goals));
        }
    }
    return points;
}

Json quoted_json(const std::vector<QuotedPoint>& points) {
    Json list = Json::array();
    for (const QuotedPoint& point : points) {
        Json& json = list.emplace_back();
        for (const auto& [key, text] : point.texts) json[key] = text;
        for (const auto& [key, figure] : point.figures) json[key] = json_number(figure);
    }
    return list;
}

}  // namespace gfsim::explore
