#include "explore/io/json_output.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace gfsim::explore {

std::string json_line(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_document(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print_json(const Json& value) {
    fmt::print("{}", json_document(value));
}

Json json_number(double value) {
    const bool is_whole = std::abs(value) < 0x1p53 && value == std::trunc(value);
    return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

}  // namespace gfsim::explore
