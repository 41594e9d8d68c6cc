#include "arch/params.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <stdexcept>

namespace gfsim::arch {
namespace {

template <typename Type>
const Type& get(const Params& params, std::string_view name, const char* type_name) {
    const Type* value = std::get_if<Type>(params.find(name));
    if (value == nullptr) {
        throw std::logic_error(fmt::format("there is no {} parameter '{}' among: {}", type_name,
                                           name, params.to_string()));
    }
    return *value;
}

}  // namespace

std::optional<double> to_number(const Value& value) {
    if (const auto* integer = std::get_if<int>(&value)) return *integer;
    if (const auto* real = std::get_if<double>(&value)) return *real;
    return std::nullopt;
}

std::string to_text(const Value& value) {
    if (const auto* real = std::get_if<double>(&value)) return fmt::format("{}", *real);
    if (const auto* integer = std::get_if<int>(&value)) return std::to_string(*integer);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* modulus = std::get_if<arith::Modulus>(&value)) return modulus->to_string();
    return std::get<std::string>(value);
}

const Value* Params::find(std::string_view name) const {
    for (const Entry& entry : entries_) {
        if (entry.first == name) return &entry.second;
    }
    return nullptr;
}

int Params::integer(std::string_view name) const {
    return get<int>(*this, name, "integer");
}

bool Params::flag(std::string_view name) const {
    return get<bool>(*this, name, "true-or-false");
}

const std::string& Params::text(std::string_view name) const {
    return get<std::string>(*this, name, "text");
}

const arith::Modulus& Params::modulus() const {
    return get<arith::Modulus>(*this, "poly", "polynomial");
}

bool Params::was_given(std::string_view name) const {
    return std::ranges::find(given_, name) != given_.end();
}

void Params::set(const std::string& name, Value value) {
    for (Entry& entry : entries_) {
        if (entry.first == name) {
            entry.second = std::move(value);
            return;
        }
    }
    entries_.emplace_back(name, std::move(value));
}

void Params::erase(std::string_view name) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

std::string Params::to_string() const {
    std::vector<std::string> settings;
    settings.reserve(entries_.size());
    for (const auto& [name, value] : entries_) settings.push_back(name + "=" + to_text(value));
    return boost::join(settings, " ");
}

}  // namespace gfsim::arch
