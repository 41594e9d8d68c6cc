#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"

// The one reader of the JSON files that people write. It takes UTF-8, UTF-16 and UTF-32,
// byte-order marks, comments, trailing commas, and "163" or 163.0 for 163.

namespace gfsim::explore {

/// A value that knows its place in a file. Whatever is asked of it and does not fit throws
/// BadInput: "sweep.json:4:12: designs[0].d: expected ...".
class JsonNode {
public:
    enum class Kind : std::uint8_t { null, flag, number, text, list, object };

    bool is(Kind kind) const { return value_->kind == kind; }
    /// Of a member of an object; else empty.
    const std::string& key() const { return parent_->key_at(index_); }

    /// The text as a path that the file gives, which leads from the file's own folder.
    std::filesystem::path path() const;
    /// A string, or a number or true or false as it was written.
    const std::string& text() const;
    double number() const;
    std::int64_t integer(std::int64_t least, std::int64_t greatest) const;
    bool flag() const;

    /// Of a list. Any other value counts as a list of itself.
    std::span<const JsonNode> items() const;
    /// The same, without the single values that have come before.
    std::vector<const JsonNode*> distinct_items() const;
    /// Of an object, in the file's order.
    std::span<const JsonNode> members() const;
    /// Null if the object lacks the key, or has null under it.
    const JsonNode* find(std::string_view key) const;
    const JsonNode& at(std::string_view key) const;
    /// Refuses the object's first other key, with the nearest of these.
    void allow_only(const std::vector<std::string>& keys) const;

    /// As strict JSON on one line.
    std::string to_json_text() const;

    [[noreturn]] void refuse(std::string_view cause) const;
    /// Calls `action`, and puts this place in front of the message of a BadInput that it throws.
    template <typename Action>
    decltype(auto) blaming(const Action& action) const {
        try {
            return action();
        } catch (const BadInput& error) {
            refuse(error.what());
        }
    }

private:
    friend class JsonTreeBuilder;
    /// A list or an object around a value. The outermost is the file, whose one key is its name.
    struct Container {
        const std::string& key_at(int index) const;

        const Container* parent = nullptr;
        int index = 0;
        /// Empty for a list.
        std::vector<std::string> keys;
    };

    /// Equal single values share one, so that a long list takes little memory.
    struct Value {
        Kind kind;
        std::string text;
        std::vector<JsonNode> children;
        /// Of the whole file.
        std::shared_ptr<const std::deque<Container>> containers;
    };

    [[noreturn]] void refuse_as_not(std::string_view expected) const;

    std::shared_ptr<const Value> value_;
    const Container* parent_ = nullptr;
    int index_ = 0;
    int line_ = 1;
    int column_ = 1;
};

/// From any encoding of Unicode, without a byte-order mark. Throws BadInput for other bytes.
std::string to_utf8(std::string_view bytes, const std::string& source_name);

/// `source_name` stands for the text in messages. Refuses a key that comes twice in an object, and
/// nesting more than 64 deep.
JsonNode parse_json(std::string_view bytes, const std::string& source_name);

/// Also refuses a file of more than 10 MB.
JsonNode read_json_file(const std::filesystem::path& path);

}  // namespace gfsim::explore
