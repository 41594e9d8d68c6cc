#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "arch/design.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {

constexpr std::int64_t max_points = 10'000'000;

/// One combination of a config's values, as it was typed.
struct Combination {
    const arch::Architecture* architecture;
    arch::Settings settings;
    /// The config's entry that it comes from.
    const JsonNode* entry;

    /// Throws BadInput, with the entry's place, if it can never be valid.
    arch::Design resolve() const;
};

/// Finds a key of a config that no design of its entry uses.
class KeyUsage {
public:
    void note(const Combination& combination, const arch::Design& design);
    /// Throws BadInput, with the place of such a key.
    void require_all_used() const;

private:
    std::set<const JsonNode*> used_;
    /// With where it would apply, if that is known.
    std::map<const JsonNode*, std::string> unused_;
};

/// The cross products that a config's `designs` describes, numbered without being stored: entry by
/// entry, then by architecture, and then with the last key changing fastest.
class DesignSpace {
public:
    /// `designs` must outlive this object. Throws BadInput for a wrong entry, and at once if
    /// `copies` of the space would have more than max_points.
    DesignSpace(const JsonNode& designs, std::size_t copies);

    std::int64_t size() const { return size_; }
    Combination at(std::int64_t index) const;
    /// The parameters of its architectures that define the function, each once.
    std::vector<std::string> defining_keys() const;

private:
    struct Axis {
        std::string key;
        /// Empty for the default.
        std::vector<std::optional<std::string>> values;
    };
    /// One architecture of one entry.
    struct Family {
        std::int64_t first_index;
        const arch::Architecture* architecture;
        const JsonNode* entry;
        std::vector<Axis> axes;
    };

    std::vector<Family> families_;
    std::int64_t size_ = 0;
};

}  // namespace gfsim::explore
