#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {

const std::string& JsonNode::Container::key_at(int place) const {
    static const std::string none;
    return parent == nullptr || keys.empty() ? none : keys[place];
}

const std::string& JsonNode::text() const {
    if (is(Kind::null) || is(Kind::list) || is(Kind::object)) refuse_as_not("a single value");
    return value_->text;
}

std::filesystem::path JsonNode::path() const {
    const Container* file = parent_;
    while (file->parent != nullptr) file = file->parent;
    return std::filesystem::path(file->keys.front()).parent_path() / trim(text());
}

double JsonNode::number() const {
    if (const std::optional<double> value = parse_number(value_->text)) return *value;
    refuse_as_not("a number");
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t greatest) const {
    const std::optional<std::int64_t> value = parse_integer(value_->text);
    if (value && *value >= least && *value <= greatest) return *value;
    refuse_as_not(fmt::format("a whole number from {} to {}", least, greatest));
}

bool JsonNode::flag() const {
    const std::string word = boost::to_lower_copy(std::string(trim(value_->text)));
    if (word != "true" && word != "false") refuse_as_not("true or false");
    return word == "true";
}

std::span<const JsonNode> JsonNode::items() const {
    return is(Kind::list) ? std::span(value_->children) : std::span(this, 1);
}

std::vector<const JsonNode*> JsonNode::distinct_items() const {
    std::vector<const JsonNode*> distinct;
    std::unordered_set<const Value*> seen;
    for (const JsonNode& item : items()) {
        if (seen.insert(item.value_.get()).second) distinct.push_back(&item);
    }
    return distinct;
}

std::span<const JsonNode> JsonNode::members() const {
    if (!is(Kind::object)) refuse_as_not("an object, {...}");
    return value_->children;
}

const JsonNode* JsonNode::find(std::string_view key) const {
    for (const JsonNode& member : members()) {
        if (member.key() == key && !member.is(Kind::null)) return &member;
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
        if (std::ranges::find(keys, member.key()) == keys.end()) {
            member.refuse(unknown_name("key", member.key(), keys));
        }
    }
}

void JsonNode::refuse(std::string_view cause) const {
    std::string path;
    const Container* outer = parent_;
    for (int index = index_; outer->parent != nullptr;
         index = outer->index, outer = outer->parent) {
        const std::string quoted = quote(outer->key_at(index));
        path.insert(0, outer->keys.empty() ? fmt::format("[{}]", index)
                                           : "." + quoted.substr(1, quoted.size() - 2));
    }
    if (path.starts_with('.')) path.erase(0, 1);
    // A parameter's own message begins with its name, which the path has given already.
    const std::string& name = key().empty() && parent_->parent != nullptr
                                  ? parent_->parent->key_at(parent_->index)
                                  : key();
    if (cause.starts_with(name + ": ")) cause.remove_prefix(name.size() + 2);
    throw BadInput(fmt::format("{}:{}:{}: {}{}{}", outer->keys.front(), line_, column_, path,
                               path.empty() ? "" : ": ", cause));
}

void JsonNode::refuse_as_not(std::string_view expected) const {
    const std::string found = is(Kind::null)     ? "null"
                              : is(Kind::list)   ? "a list"
                              : is(Kind::object) ? "an object"
                                                 : quote(value_->text);
    refuse(fmt::format("expected {}, but found {}", expected, found));
}

}  // namespace gfsim::explore
