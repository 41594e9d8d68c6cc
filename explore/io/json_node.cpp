#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {
namespace {

std::string path_step(const std::string& key, int index) {
    if (index >= 0) return fmt::format("[{}]", index);
    if (key.empty()) return "";
    const std::string quoted = quote(key);
    return "." + quoted.substr(1, quoted.size() - 2);
}

}  // namespace

const std::string& JsonNode::text() const {
    if (is(Kind::null) || is(Kind::list) || is(Kind::object)) refuse_as_not("a single value");
    return text_;
}

double JsonNode::number() const {
    const std::string digits(trim(text_));
    const char* const last = digits.data() + digits.size();
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, value);
    if (error != std::errc{} || end != last || !std::isfinite(value)) refuse_as_not("a number");
    return value;
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t greatest) const {
    const std::optional<std::int64_t> value = parse_integer(text_);
    if (value && *value >= least && *value <= greatest) return *value;
    refuse_as_not(fmt::format("a whole number from {} to {}", least, greatest));
}

bool JsonNode::flag() const {
    const std::string word = lower_case(trim(text_));
    if (word != "true" && word != "false") refuse_as_not("true or false");
    return word == "true";
}

std::span<const JsonNode> JsonNode::items() const {
    return is(Kind::list) ? std::span(children_) : std::span(this, 1);
}

std::span<const JsonNode> JsonNode::members() const {
    if (!is(Kind::object)) refuse_as_not("an object, {...}");
    return children_;
}

const JsonNode* JsonNode::find(std::string_view key) const {
    for (const JsonNode& member : members()) {
        if (member.key_ == key && !member.is(Kind::null)) return &member;
    }
    return nullptr;
}

const JsonNode& JsonNode::at(std::string_view key) const {
    const JsonNode* member = find(key);
    if (member == nullptr) refuse(fmt::format("the key '{}' is required", key));
    return *member;
}

void JsonNode::allow_only(const std::vector<std::string>& keys) const {
    for (const JsonNode& member : members()) {
        if (std::ranges::find(keys, member.key_) == keys.end()) {
            member.refuse(unknown_name("key", member.key_, keys));
        }
    }
}

void JsonNode::refuse(std::string_view cause) const {
    std::string path = path_step(key_, index_);
    const Container* outer = parent_.get();
    for (; outer->parent != nullptr; outer = outer->parent.get()) {
        path.insert(0, path_step(outer->key, outer->index));
    }
    if (path.starts_with('.')) path.erase(0, 1);
    // A parameter's own message begins with its name, which the path has given already.
    const std::string& key = key_.empty() ? parent_->key : key_;
    if (cause.starts_with(key + ": ")) cause.remove_prefix(key.size() + 2);
    throw BadInput(fmt::format("{}:{}:{}: {}{}{}", outer->key, line_, column_, path,
                               path.empty() ? "" : ": ", cause));
}

void JsonNode::refuse_as_not(std::string_view expected) const {
    const std::string found = is(Kind::null)     ? "null"
                              : is(Kind::list)   ? "a list"
                              : is(Kind::object) ? "an object"
                                                 : quote(text_);
    refuse(fmt::format("expected {}, but found {}", expected, found));
}

}  // namespace gfsim::explore
