#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "arch/design.hpp"
#include "explore/sweep/axis.hpp"

namespace gfsim::explore {

constexpr std::int64_t max_points = 10'000'000;

/// The cross products that a config's `designs` describes, without their being stored: entry by
/// entry, then by architecture, and then with the last key changing fastest.
class DesignSpace {
public:
    /// `designs` must outlive this object. Throws BadInput for a wrong entry, and at once if
    /// `copies` of the space would have more than max_points.
    DesignSpace(const JsonNode& designs, std::size_t copies);
    DesignSpace() = default;

    /// With ranges that end at "m" counted to their greatest end.
    std::int64_t size() const { return size_; }
    /// Throws BadInput, with its place, for a value that can never be valid; and at the end, for a
    /// key that no design of its entry uses.
    void for_each(const std::function<void(const arch::Design&)>& visit) const;
    /// The parameters of its architectures that define the function, each once.
    std::vector<std::string> defining_keys() const;

private:
    /// One architecture of one entry.
    struct Family {
        std::int64_t size;
        const arch::Architecture* architecture;
        const JsonNode* entry;
        std::vector<Axis> axes;
    };

    std::vector<Family> families_;
    std::int64_t size_ = 0;
};

}  // namespace gfsim::explore
