// The values that one key of a config's entry takes, and their cross product.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "arch/design.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {

struct Axis {
    struct Value {
        /// Empty for the default.
        std::optional<std::string> text;
        /// If it is from a range that ends at "m", the least field degree that has it.
        int least_degree = 0;
    };

    std::string key;
    std::vector<Value> values;
};

/// A key of an entry, with the parameter that it sets in one architecture.
struct Use {
    const JsonNode* member;
    const arch::Parameter* parameter;
    /// If so, values are not checked here, since several parameters have the key.
    bool is_ambiguous;

    /// Both take the greatest field degree of the entry, and throw BadInput with the place.
    std::int64_t size(int degree) const;
    Axis axis(int degree) const;
};

/// An architecture's name, or the path of a design file as it leads from the current folder.
std::string architecture_text(const JsonNode& item);

/// The greatest that the keys m, poly and curve give.
int greatest_degree(std::span<const Use> uses);

/// With the last axis changing fastest. `visit` is also given the least field degree that has it.
void for_each_combination(std::span<const Axis> axes,
                          const std::function<void(const arch::Settings&, int)>& visit);

}  // namespace gfsim::explore
