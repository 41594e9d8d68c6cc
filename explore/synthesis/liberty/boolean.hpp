#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Liberty's Boolean expressions, to and from what they mean.

namespace gfsim::explore::liberty {

/// Bit r is a function's value when input i is bit i of r.
using TruthTable = std::uint64_t;

/// Those of the inputs themselves.
constexpr std::array<TruthTable, 6> input_tables{0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                 0xffff0000ffff0000, 0xffffffff00000000};

using Variables = std::map<std::string, TruthTable, std::less<>>;

/// Empty if the expression is malformed, or names anything but the variables.
std::optional<TruthTable> truth_table(std::string_view expression, const Variables& variables);

/// The function with one input held at a level.
TruthTable cofactor(TruthTable function, int input, bool level);

/// Such as "(!A*B)+(C)", for a function that is not constant.
std::string sum_of_products(TruthTable function, const std::vector<std::string>& inputs);

}  // namespace gfsim::explore::liberty
