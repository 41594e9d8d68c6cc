#include "circuit/verilog/signals.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gfsim::circuit::verilog {
namespace {

/// Joins two pieces of an expression, on a new line if the present one is full.
void append(std::string& text, const std::string& separator, const std::string& piece) {
    constexpr std::size_t line_length = 80;
    const std::size_t used = text.size() - (text.rfind('\n') + 1);
    const bool fits = used + std::min(piece.find('\n'), piece.size()) <= line_length;
    text += separator + (fits ? " " : "\n      ") + piece;
}

std::string zeros(int width) {
    return fmt::format("{}'h0", width);
}

}  // namespace

Vector& Signals::declared(const std::string& name, int width) {
    return vectors_.emplace_back(name, width, nullptr, std::vector<bool>(width));
}

Vector& Signals::constant(const Bits& value) {
    return vectors_.emplace_back("", value.width(), &value);
}

Vector& Signals::wire(const std::string& wanted_name, int width, const std::string& expression) {
    const std::string name = names.claim(wanted_name);
    body += fmt::format("  wire {}{} = {};\n", range(width), name, expression);
    return declared(name, width);
}

std::string Signals::read(Vector& vector, int from, int width) {
    if (vector.constant != nullptr) {
        Bits bits(width);
        for (int i = 0; i < width; ++i) bits.set(i, (*vector.constant)[from + i]);
        return literal(bits);
    }
    std::fill_n(vector.is_read.begin() + from, width, true);
    if (width == vector.width) return vector.name;
    if (width == 1) return fmt::format("{}[{}]", vector.name, from);
    return fmt::format("{}[{}:{}]", vector.name, from + width - 1, from);
}

std::string Signals::assemble(const std::vector<Part>& parts, int width) {
    std::vector<std::string> pieces;
    int filled = 0;
    for (const Part& part : parts) {
        if (part.to > filled) pieces.push_back(zeros(part.to - filled));
        pieces.push_back(read(*part.vector, part.from, part.width));
        filled = part.to + part.width;
    }
    if (filled < width) pieces.push_back(zeros(width - filled));
    return concatenation(std::move(pieces));
}

std::string Signals::placed(Vector& vector, int offset, int width) {
    const int low = std::max(0, offset);
    const int high = std::min(width, offset + vector.width);
    if (low >= high) return zeros(width);
    return assemble({{&vector, low - offset, low, high - low}}, width);
}

// Verilator takes time and memory quadratic in the number of pieces that a wide value is made of.
std::string Signals::packed(const std::vector<Piece>& pieces, const std::string& name) {
    constexpr int chunk_width = 64;
    constexpr std::size_t chunk_pieces = 32;
    std::vector<std::string> chunks;
    int first_bit = 0;
    for (auto piece = pieces.begin(); piece != pieces.end();) {
        std::vector<std::string> texts;
        int width = 0;
        for (; piece != pieces.end() && texts.size() < chunk_pieces; ++piece) {
            if (width > 0 && width + piece->width > chunk_width) break;
            texts.push_back(piece->text);
            width += piece->width;
        }
        const bool needs_wire = texts.size() < pieces.size() && width <= chunk_width;
        const std::string chunk = concatenation(std::move(texts));
        chunks.push_back(needs_wire
                             ? read(wire(fmt::format("{}_from_{}", name, first_bit), width, chunk))
                             : chunk);
        first_bit += width;
    }
    return concatenation(std::move(chunks));
}

std::string Signals::unread_bits() {
    std::vector<std::string> pieces;
    for (Vector& vector : vectors_) {
        const auto begin = vector.is_read.begin();
        for (auto first = begin;
             (first = std::find(first, vector.is_read.end(), false)) != vector.is_read.end();) {
            const auto last = std::find(first, vector.is_read.end(), true);
            pieces.push_back("^" + read(vector, static_cast<int>(first - begin),
                                        static_cast<int>(last - first)));
        }
    }
    if (pieces.empty()) return "";
    for (std::string& piece : pieces) piece.insert(0, "(").append(")");
    return fmt::format("  wire {} = {};\n", names.claim("unused"),
                       balanced(std::move(pieces), "^"));
}

std::string balanced(std::vector<std::string> terms, const std::string& symbol) {
    while (terms.size() > 1) {
        const bool is_root = terms.size() == 2;
        std::vector<std::string> joined;
        for (std::size_t i = 0; i < terms.size(); i += 2) {
            std::string& pair = joined.emplace_back(std::move(terms[i]));
            if (i + 1 == terms.size()) break;
            append(pair, " " + symbol, terms[i + 1]);
            if (!is_root) pair.insert(0, "(").append(")");
        }
        terms = std::move(joined);
    }
    return terms.front();
}

std::string concatenation(std::vector<std::string> parts_from_low_to_high) {
    std::vector<std::string>& parts = parts_from_low_to_high;
    if (parts.size() == 1) return parts.front();
    std::string text = "{" + parts.back();
    for (auto part = parts.rbegin() + 1; part != parts.rend(); ++part) append(text, ",", *part);
    return text + "}";
}

}  // namespace gfsim::circuit::verilog
