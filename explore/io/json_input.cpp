#include "explore/io/json_input.hpp"

#include <fmt/core.h>

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/ostreamwrapper.h>
#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <unordered_map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "explore/io/json_output.hpp"

namespace gfsim::explore {
namespace {

constexpr std::size_t max_file_bytes = 10'000'000;
constexpr std::size_t max_depth = 64;
constexpr std::string_view white_space = " \t\r\n";

/// One past the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

/// One past the comment at `start`, or `start` if no whole comment is there.
std::size_t end_of_comment(std::string_view text, std::size_t start) {
    const std::string_view rest = text.substr(start);
    if (rest.starts_with("//") || rest.starts_with('#')) {
        return std::min(text.find_first_of("\r\n", start), text.size());
    }
    const std::size_t close = rest.starts_with("/*") ? rest.find("*/", 2) : rest.npos;
    return close == rest.npos ? start : start + close + 2;
}

/// Turns comments and trailing commas into spaces, so that everything else keeps its place.
void blank_extensions(std::string& text) {
    std::size_t comma = text.npos;
    char previous = '[';
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        if (const std::size_t end = end_of_comment(text, at); end != at) {
            for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
            continue;
        }
        if (letter == '/') return;  // The parser will refuse it.
        if (white_space.find(letter) == white_space.npos) {
            if ((letter == ']' || letter == '}') && comma != text.npos) text[comma] = ' ';
            comma = letter == ',' && previous != '[' && previous != '{' ? at : text.npos;
            previous = letter;
        }
        at = letter == '"' ? end_of_string(text, at) : at + 1;
    }
}

/// The parser's own account, without its code, its place and its echo of the input.
std::string syntax_cause(std::string_view message) {
    const std::size_t dash = message.find(" - ");
    std::string cause(message.substr(dash != message.npos ? dash + 3 : message.find("] ") + 2));
    constexpr std::size_t max_cause_bytes = 160;
    return cause.substr(0, std::min(cause.find("; last read"), max_cause_bytes));
}

}  // namespace

/// Receives the parser's events. Places come from how far the parser has read.
class JsonTreeBuilder {
public:
    using Kind = JsonNode::Kind;

    JsonTreeBuilder(const std::string& text, const std::string& source_name)
        : text_(text), stream_(text), source_name_(source_name) {
        open_.push_back({&containers_->emplace_back(JsonNode::Container{.keys = {source_name}})});
    }

    JsonNode build() {
        nlohmann::json::sax_parse(stream_, this);
        return open_.front().value.children.front();
    }

    bool null() { return add(Kind::null, ""); }
    bool boolean(bool value) { return add(Kind::flag, value ? "true" : "false"); }
    bool number_integer(std::int64_t value) { return add(Kind::number, std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) { return add(Kind::number, std::to_string(value)); }
    bool number_float(double value, const std::string& written) {
        const bool has_exponent = written.find_first_of("eE") != written.npos;
        return add(Kind::number, has_exponent ? fmt::format("{}", value) : written);
    }
    bool string(const std::string& value) { return add(Kind::text, value); }
    static bool binary(const nlohmann::json::binary_t& /*never in text*/) { return false; }
    bool start_array(std::size_t /*size*/) { return open(Kind::list); }
    bool start_object(std::size_t /*size*/) { return open(Kind::object); }
    bool end_array() { return close(); }
    bool end_object() { return close(); }

    bool key(const std::string& name) {
        open_.back().container->keys.push_back(name);
        const JsonNode& member = next_node();
        if (!open_.back().keys.insert(name).second) {
            member.refuse(fmt::format("the key {} is given twice", quote(name)));
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) {
        advance_to(std::min(position - 1, text_.size()));
        const std::size_t line_end = std::min(text_.find_first_of("\r\n", at_), text_.size());
        const std::string_view rest = std::string_view(text_).substr(at_, line_end - at_);
        const std::string cause =
            position > text_.size()
                ? "it ends too early; is it cut short, or a bracket or a quote left open?"
                : syntax_cause(error.what());
        throw BadInput(fmt::format("{}:{}:{}: not valid JSON{}: {}", source_name_, line_, column_,
                                   rest.empty() ? "" : " at " + quote(rest), cause));
    }

private:
    struct OpenContainer {
        JsonNode::Container* container;
        JsonNode::Value value{Kind::list};
        std::set<std::string> keys;
    };

    void advance_to(std::size_t offset) {
        for (; at_ < offset; ++at_) {
            line_ += text_[at_] == '\n' ? 1 : 0;
            column_ = text_[at_] == '\n' ? 1 : column_ + ((text_[at_] & 0xc0) != 0x80 ? 1 : 0);
        }
    }

    /// Moves to the start of the token that the parser has just read.
    void find_token() {
        advance_to(std::min(text_.find_first_not_of(" \t\r\n,:]}", token_end_), text_.size()));
        token_end_ = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    }

    JsonNode& next_node() {
        find_token();
        std::vector<JsonNode>& siblings = open_.back().value.children;
        JsonNode& node = siblings.emplace_back();
        node.parent_ = open_.back().container;
        node.index_ = static_cast<int>(siblings.size()) - 1;
        node.line_ = line_;
        node.column_ = column_;
        return node;
    }

    /// A member has had its node, and its place, since its key.
    JsonNode& value_node() {
        if (open_.back().value.kind == Kind::list) return next_node();
        find_token();
        return open_.back().value.children.back();
    }

    bool add(Kind kind, const std::string& text) {
        std::shared_ptr<const JsonNode::Value>& shared = single_values_[kind][text];
        if (!shared)
            shared =
                std::make_shared<JsonNode::Value>(JsonNode::Value{kind, text, {}, containers_});
        value_node().value_ = shared;
        return true;
    }

    bool open(Kind kind) {
        const JsonNode& node = value_node();
        if (open_.size() > max_depth) {
            throw BadInput(fmt::format("{}:{}:{}: lists and objects are nested more than {} deep",
                                       source_name_, line_, column_, max_depth));
        }
        containers_->push_back({node.parent_, node.index_});
        open_.push_back({&containers_->back(), {kind, "", {}, containers_}});
        return true;
    }

    bool close() {
        auto value = std::make_shared<JsonNode::Value>(std::move(open_.back().value));
        open_.pop_back();
        open_.back().value.children.back().value_ = std::move(value);
        return true;
    }

    const std::string& text_;
    std::istringstream stream_;
    const std::string& source_name_;
    std::shared_ptr<std::deque<JsonNode::Container>> containers_ =
        std::make_shared<std::deque<JsonNode::Container>>();
    std::map<Kind, std::unordered_map<std::string, std::shared_ptr<const JsonNode::Value>>>
        single_values_;
    /// The file comes first.
    std::vector<OpenContainer> open_;
    std::size_t token_end_ = 0;
    std::size_t at_ = 0;
    int line_ = 1;
    int column_ = 1;
};

std::string JsonNode::to_json_text() const {
    if (is(Kind::null)) return "null";
    if (is(Kind::text)) return json_line(value_->text);
    if (is(Kind::flag) || is(Kind::number)) return value_->text;
    std::vector<std::string> parts;
    parts.reserve(value_->children.size());
    for (const JsonNode& child : value_->children) {
        parts.push_back((is(Kind::object) ? json_line(child.key()) + ":" : "") +
                        child.to_json_text());
    }
    return is(Kind::object) ? "{" + boost::join(parts, ",") + "}"
                            : "[" + boost::join(parts, ",") + "]";
}

std::string to_utf8(std::string_view bytes, const std::string& source_name) {
    rapidjson::MemoryStream memory(bytes.data(), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
    std::ostringstream stream;
    rapidjson::OStreamWrapper output(stream);
    using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
    bool is_unicode = true;
    while (is_unicode && input.Peek() != 0) is_unicode = Transcoder::Transcode(input, output);
    std::string text = std::move(stream).str();
    if (is_unicode && input.Tell() == bytes.size()) return text;
    throw BadInput(
        fmt::format("{}:{}: this is not Unicode text; save the file as UTF-8, or convert it with "
                    "iconv from its code page",
                    source_name, 1 + std::ranges::count(text, '\n')));
}

JsonNode parse_json(std::string_view bytes, const std::string& source_name) {
    std::string text = to_utf8(bytes, source_name);
    blank_extensions(text);
    if (trim(text).empty()) throw BadInput(source_name + ":1:1: it is empty; expected JSON");
    return JsonTreeBuilder(text, source_name).build();
}

JsonNode read_json_file(const std::filesystem::path& path) {
    return parse_json(read_file(path, max_file_bytes), path.string());
}

}  // namespace gfsim::explore
