#include "explore/sweep/design_space.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <limits>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "explore/point/design_text.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

using Kind = JsonNode::Kind;
using Keys = std::map<std::string, const arch::Parameter*>;

/// {"from": 1, "to": 64, "times": 2}, both ends included.
struct Range {
    explicit Range(const JsonNode& node) {
        constexpr std::int64_t greatest = std::numeric_limits<int>::max();
        node.allow_only({"from", "to", "step", "times"});
        from = node.at("from").integer(-greatest, greatest);
        to = node.at("to").integer(-greatest, greatest);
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
    std::int64_t step = 1;
    std::int64_t times = 1;
};

/// A key of an entry, with the parameter that it sets in one architecture.
struct Use {
    const JsonNode* member;
    const arch::Parameter* parameter;
    /// A sub-unit's parameter is known for certain only once the unit is chosen.
    bool of_unit;

    bool is_modulus() const { return parameter->kind == arch::Parameter::Kind::modulus; }

    /// The member's single values and ranges. A list of exponents is one polynomial.
    std::vector<const JsonNode*> alternatives() const {
        if (member->items().empty()) member->refuse("the list is empty");
        const auto is_exponent = [](const JsonNode& item) {
            return item.is(Kind::number) || (item.is(Kind::text) && parse_integer(item.text()));
        };
        if (is_modulus() && std::ranges::any_of(member->items(), is_exponent)) return {member};
        return member->distinct_items();
    }

    std::int64_t size() const {
        std::int64_t count = 0;
        for (const JsonNode* item : alternatives())
            count += is_range(*item) ? Range(*item).size() : 1;
        return count;
    }

    std::vector<std::optional<std::string>> values() const {
        std::vector<std::optional<std::string>> texts;
        for (const JsonNode* item : alternatives()) {
            const auto add = [&](const std::string& text) {
                if (!of_unit) item->blaming([&] { parameter->parse(member->key(), text); });
                texts.emplace_back(text);
            };
            if (item->is(Kind::null)) {
                texts.emplace_back();
            } else if (!is_range(*item)) {
                add(text_of(*item));
            } else {
                const Range range(*item);
                for (auto value = range.from; value <= range.to; value = range.after(value)) {
                    add(std::to_string(value));
                }
            }
        }
        return texts;
    }

private:
    bool is_range(const JsonNode& item) const {
        return item.is(Kind::object) && parameter->is_number();
    }

    std::string text_of(const JsonNode& item) const {
        if (parameter->kind == arch::Parameter::Kind::element && item.is(Kind::number)) {
            const std::int64_t value = parse_integer(item.text()).value_or(-1);
            if (value >= 0 && value <= 9) return std::to_string(value);
            item.refuse(
                fmt::format(R"({} could be decimal or hex; write an element in quotes, as "0x1b")",
                            item.text()));
        }
        if (!is_modulus()) return item.text();
        std::vector<std::string> exponents;
        for (const JsonNode& exponent : item.items()) exponents.push_back(exponent.text());
        return boost::join(exponents, ",");
    }
};

struct FamilyOutline {
    const arch::Architecture* architecture;
    const JsonNode* entry;
    std::vector<Use> uses;
};

const Keys& keys_of(const arch::Architecture* architecture) {
    static std::map<const arch::Architecture*, Keys> cache;
    const auto [entry, is_new] = cache.try_emplace(architecture);
    if (is_new) entry->second = arch::known_keys(*architecture);
    return entry->second;
}

bool is_unit_key(const arch::Architecture& architecture, const std::string& key) {
    const arch::Parameter* owner = architecture.find_parameter(key.substr(0, key.find('.')));
    return key.find('.') != key.npos && owner != nullptr &&
           owner->kind == arch::Parameter::Kind::unit;
}

/// Refuses a key that none of the entry's architectures takes.
void require_known_keys(const JsonNode& entry,
                        const std::vector<const arch::Architecture*>& named) {
    std::set<std::string> known{"arch"};
    for (const arch::Architecture* architecture : named) {
        for (const auto& key : keys_of(architecture)) known.insert(key.first);
    }
    entry.allow_only({known.begin(), known.end()});
}

void outline_entry(const JsonNode& entry, std::vector<FamilyOutline>& outlines) {
    if (entry.find("arch") == nullptr) require_known_keys(entry, arch::architectures());
    std::vector<const arch::Architecture*> named;
    for (const JsonNode* item : entry.at("arch").distinct_items()) {
        const std::string& name = item->text();
        named.push_back(item->blaming([&] { return &arch::find_architecture(name); }));
    }
    if (named.empty()) entry.at("arch").refuse("the list is empty");
    require_known_keys(entry, named);
    for (const arch::Architecture* architecture : named) {
        FamilyOutline& outline = outlines.emplace_back(FamilyOutline{architecture, &entry});
        for (const JsonNode& member : entry.members()) {
            const auto key = keys_of(architecture).find(member.key());
            if (key == keys_of(architecture).end() || member.is(Kind::null)) continue;
            outline.uses.push_back({&member, key->second, is_unit_key(*architecture, key->first)});
        }
    }
}

void require_few_enough(const JsonNode& designs, const std::vector<FamilyOutline>& outlines,
                        std::size_t copies) {
    double total = 0;  // A product of sizes can overflow any integer.
    for (const FamilyOutline& outline : outlines) {
        auto size = static_cast<double>(copies);
        for (const Use& use : outline.uses) size *= static_cast<double>(use.size());
        total += size;
    }
    if (total <= max_points) return;
    designs.refuse(fmt::format(
        "these are {} points, and a sweep takes at most 10 million; narrow it or split it",
        total < 1e15 ? readable(total) : fmt::format("{:.1e}", total)));
}

/// Finds a key that no design of its entry uses.
class KeyUsage {
public:
    void note(const JsonNode& entry, const arch::Settings& settings, const arch::Design& design) {
        for (const auto& [key, value] : settings) {
            if (const auto unused = design.unused.find(key); unused != design.unused.end()) {
                unused_.emplace(entry.find(key), unused->second);
            } else if (design.feasible()) {
                used_.insert(entry.find(key));
            }
        }
    }

    void require_all_used() const {
        for (const auto& [member, condition] : unused_) {
            if (used_.contains(member)) continue;
            member->refuse("no design of this entry uses it" +
                           (condition.empty() ? "" : "; it applies only when " + condition));
        }
    }

private:
    std::set<const JsonNode*> used_;
    std::map<const JsonNode*, std::string> unused_;
};

}  // namespace

std::vector<std::string> DesignSpace::defining_keys() const {
    std::vector<std::string> keys;
    for (const Family& family : families_) add_defining_keys(*family.architecture, keys);
    return keys;
}

DesignSpace::DesignSpace(const JsonNode& designs, std::size_t copies) {
    if (designs.items().empty()) designs.refuse("the list is empty");
    std::vector<FamilyOutline> outlines;
    for (const JsonNode& entry : designs.items()) outline_entry(entry, outlines);
    require_few_enough(designs, outlines, copies);
    for (const FamilyOutline& outline : outlines) {
        Family& family = families_.emplace_back(Family{1, outline.architecture, outline.entry});
        for (const Use& use : outline.uses) {
            family.axes.push_back({use.member->key(), use.values()});
            family.size *= std::ssize(family.axes.back().values);
        }
        size_ += family.size;
    }
}

void DesignSpace::for_each(const std::function<void(const arch::Design&)>& visit) const {
    KeyUsage usage;
    for (const Family& family : families_) {
        for (std::int64_t index = 0; index < family.size; ++index) {
            arch::Settings settings;
            std::size_t rest = index;
            for (const auto& [key, values] : family.axes | std::views::reverse) {
                if (const auto& value = values[rest % values.size()]) settings[key] = *value;
                rest /= values.size();
            }
            const arch::Design design = family.entry->blaming(
                [&] { return arch::resolve_leniently(*family.architecture, settings); });
            usage.note(*family.entry, settings, design);
            visit(design);
        }
    }
    usage.require_all_used();
}

}  // namespace gfsim::explore
