#include "explore/sweep/axis.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <limits>

#include "arith/named_curves.hpp"
#include "base/text.hpp"

namespace gfsim::explore {
namespace {

/// {"from": 1, "to": 64, "times": 2}, both ends included.
struct Range {
    Range(const JsonNode& node, int degree) {
        constexpr std::int64_t greatest = std::numeric_limits<int>::max();
        node.allow_only({"from", "to", "step", "times"});
        from = node.at("from").integer(-greatest, greatest);
        ends_at_m = node.at("to").is(JsonNode::Kind::text) && trim(node.at("to").text()) == "m";
        if (ends_at_m && degree == 0)
            node.refuse(R"(a range can end at "m" only beside m, poly or curve)");
        to = ends_at_m ? degree : node.at("to").integer(-greatest, greatest);
        if (from > to)
            node.refuse(fmt::format("the range is empty: 'from' is {}, but 'to' is {}", from, to));
        if (node.find("step") != nullptr) step = node.at("step").integer(1, greatest);
        if (node.find("times") == nullptr) return;
        if (node.find("step") != nullptr) node.refuse("a range takes 'step' or 'times', not both");
        if (from < 1) node.refuse("a range with 'times' must begin at 1 or more");
        times = node.at("times").integer(2, greatest);
        step = 0;
    }

    std::int64_t after(std::int64_t value) const { return value * times + step; }
    std::int64_t size() const {
        if (times == 1) return (to - from) / step + 1;
        std::int64_t count = 0;
        for (std::int64_t value = from; value <= to; value = after(value)) ++count;
        return count;
    }

    std::int64_t from;
    std::int64_t to;
    bool ends_at_m;
    std::int64_t step = 1;
    std::int64_t times = 1;
};

bool is_modulus(const Use& use) {
    return use.parameter->kind == arch::Parameter::Kind::modulus;
}

bool is_range(const Use& use, const JsonNode& item) {
    return item.is(JsonNode::Kind::object) && use.parameter->is_number();
}

/// The member's single values and ranges. A list of exponents is one polynomial.
std::vector<const JsonNode*> alternatives(const Use& use) {
    if (use.member->items().empty()) use.member->refuse("the list is empty");
    const auto is_exponent = [](const JsonNode& item) {
        return item.is(JsonNode::Kind::number) ||
               (item.is(JsonNode::Kind::text) && parse_integer(item.text()));
    };
    if (is_modulus(use) && std::ranges::any_of(use.member->items(), is_exponent))
        return {use.member};
    return use.member->distinct_items();
}

std::string text_of(const Use& use, const JsonNode& item) {
    if (use.parameter->kind == arch::Parameter::Kind::element && item.is(JsonNode::Kind::number)) {
        const std::int64_t value = parse_integer(item.text()).value_or(-1);
        if (value >= 0 && value <= 9) return std::to_string(value);
        item.refuse(fmt::format(
            R"({} could be decimal or hex; write an element in quotes, as "0x1b")", item.text()));
    }
    if (use.parameter->kind == arch::Parameter::Kind::unit || use.member->key() == "arch")
        return architecture_text(item);
    if (!is_modulus(use)) return item.text();
    std::vector<std::string> exponents;
    for (const JsonNode& exponent : item.items()) exponents.push_back(exponent.text());
    return boost::join(exponents, ",");
}

int degree_given_by(const arch::Value& value) {
    if (const int* m = std::get_if<int>(&value)) return *m;
    if (const auto* modulus = std::get_if<arith::Modulus>(&value)) return modulus->degree();
    const auto& curves = arith::named_curves();
    const auto curve = std::ranges::find(curves, arch::to_text(value), &arith::NamedCurve::name);
    return curve == curves.end() ? 0 : curve->modulus.degree();
}

}  // namespace

std::string architecture_text(const JsonNode& item) {
    return arch::is_design_file(item.text()) ? item.path().string() : item.text();
}

std::int64_t Use::size(int degree) const {
    std::int64_t count = 0;
    for (const JsonNode* item : alternatives(*this))
        count += is_range(*this, *item) ? Range(*item, degree).size() : 1;
    return count;
}

Axis Use::axis(int degree) const {
    Axis axis{member->key()};
    for (const JsonNode* item : alternatives(*this)) {
        const auto add = [&](const std::string& text, int least_degree) {
            if (!is_ambiguous) item->blaming([&] { parameter->parse(member->key(), text); });
            axis.values.push_back({text, least_degree});
        };
        if (item->is(JsonNode::Kind::null)) {
            axis.values.emplace_back();
        } else if (!is_range(*this, *item)) {
            add(text_of(*this, *item), 0);
        } else {
            const Range range(*item, degree);
            for (auto value = range.from; value <= range.to; value = range.after(value))
                add(std::to_string(value), range.ends_at_m ? static_cast<int>(value) : 0);
        }
    }
    return axis;
}

int greatest_degree(std::span<const Use> uses) {
    int degree = 0;
    for (const Use& use : uses) {
        const std::string& key = use.member->key();
        if (key != "m" && key != "poly" && key != "curve") continue;
        for (const Axis::Value& value : Use{use.member, use.parameter, false}.axis(0).values) {
            if (value.text)
                degree = std::max(degree, degree_given_by(use.parameter->parse(key, *value.text)));
        }
    }
    return degree;
}

void for_each_combination(std::span<const Axis> axes,
                          const std::function<void(const arch::Settings&, int)>& visit) {
    std::size_t count = 1;
    for (const Axis& axis : axes) count *= axis.values.size();
    for (std::size_t index = 0; index < count; ++index) {
        arch::Settings settings;
        int least_degree = 0;
        std::size_t rest = index;
        for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
            const Axis::Value& value = axis->values[rest % axis->values.size()];
            if (value.text) settings[axis->key] = *value.text;
            least_degree = std::max(least_degree, value.least_degree);
            rest /= axis->values.size();
        }
        visit(settings, least_degree);
    }
}

}  // namespace gfsim::explore
