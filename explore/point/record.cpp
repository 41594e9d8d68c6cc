#include "explore/point/record.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "explore/point/fields.hpp"

namespace gfsim::explore {
namespace {

constexpr std::array<std::string_view, 4> status_names{"ok", "mismatch", "infeasible", "failed"};

std::size_t index_of(std::string_view name) {
    const Field* field = find_field(name);
    if (field == nullptr) throw std::logic_error("there is no result field " + std::string(name));
    return field - result_fields().data();
}

}  // namespace

std::string_view name_of(Status status) {
    return status_names.at(static_cast<std::size_t>(status));
}

double rounded(double value) {
    constexpr int significant_digits = 12;
    if (value == std::trunc(value)) return value;
    std::array<char, 32> digits{};
    const auto written = std::to_chars(digits.begin(), digits.end(), value,
                                       std::chars_format::general, significant_digits);
    std::from_chars(digits.data(), written.ptr, value);
    return value;
}

Record::Record() : cells_(result_fields().size()) {}

void Record::set(std::string_view field, double value) {
    cells_[index_of(field)] = std::isfinite(value) ? Cell(rounded(value)) : Cell();
}

void Record::set(std::string_view field, std::string_view text) {
    cells_[index_of(field)] = text.empty() ? Cell() : Cell(std::string(text));
}

void Record::set_status(Status status, std::string_view reason) {
    set("status", name_of(status));
    set("reason", reason);
}

Cell Record::cell(std::string_view name) const {
    if (find_field(name) != nullptr) return cells_[index_of(name)];
    const arch::Value* value = params.find(name);
    if (value == nullptr) return {};
    if (const std::optional<double> number = arch::to_number(*value)) return *number;
    return arch::to_text(*value);
}

std::optional<double> Record::number(std::string_view name) const {
    const Cell value = cell(name);
    const double* number = std::get_if<double>(&value);
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

bool latency_varies(const Record& record) {
    return record.number("latency_min_cycles") != record.number("latency_max_cycles");
}

Status Record::status() const {
    const auto* found = std::ranges::find(status_names, text("status"));
    if (found == status_names.end()) throw std::runtime_error("a record has no status");
    return static_cast<Status>(found - status_names.begin());
}

}  // namespace gfsim::explore
