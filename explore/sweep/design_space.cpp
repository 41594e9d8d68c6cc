#include "explore/sweep/design_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "explore/point/design_text.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

using Kind = JsonNode::Kind;
using Keys = std::map<std::string, const arch::Parameter*>;

struct FamilyOutline {
    const arch::Architecture* architecture;
    const JsonNode* entry;
    std::vector<Use> uses;
    int degree = 0;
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
        const std::string name = architecture_text(*item);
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
        outline.degree = greatest_degree(outline.uses);
    }
}

void require_few_enough(const JsonNode& designs, const std::vector<FamilyOutline>& outlines,
                        std::size_t copies) {
    double total = 0;  // A product of sizes can overflow any integer.
    for (const FamilyOutline& outline : outlines) {
        auto size = static_cast<double>(copies);
        for (const Use& use : outline.uses) size *= static_cast<double>(use.size(outline.degree));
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
            family.axes.push_back(use.axis(outline.degree));
            family.size *= std::ssize(family.axes.back().values);
        }
        size_ += family.size;
    }
}

void DesignSpace::for_each(const std::function<void(const arch::Design&)>& visit) const {
    KeyUsage usage;
    for (const Family& family : families_) {
        for_each_combination(family.axes, [&](const arch::Settings& settings, int least_degree) {
            const arch::Design design = family.entry->blaming(
                [&] { return arch::resolve_leniently(*family.architecture, settings); });
            if (design.params.has("m") && design.params.integer("m") < least_degree) return;
            usage.note(*family.entry, settings, design);
            visit(design);
        });
    }
    usage.require_all_used();
}

}  // namespace gfsim::explore
