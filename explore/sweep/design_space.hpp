#pragma once

#include <cstdint>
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

/// The cross products that a config's `designs` describes, numbered without being stored: entry by
/// entry, then by architecture, and then with the last key changing fastest.
class DesignSpace {
public:
    /// `designs` must outlive this object. Throws BadInput for a wrong entry, and at once if
    /// `copies` of the space would have more than max_points.
    DesignSpace(const JsonNode& designs, std::size_t copies);

    std::int64_t size() const { return size_; }
    Combination at(std::int64_t index) const;

private:
    struct Axis {
        std::string key;
        std::vector<std::string> values;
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
