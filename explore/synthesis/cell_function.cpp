#include "explore/synthesis/cell_function.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace gfsim::explore {
namespace {

constexpr std::array<std::uint64_t, 6> columns{0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                               0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                               0xffff0000ffff0000, 0xffffffff00000000};
/// It bounds the depth of the recursion.
constexpr std::size_t max_length = 2000;

/// Liberty binds inversion tightest, then XOR, then AND (which a space also stands for), then OR.
struct Evaluator {
    std::string_view rest;
    const std::vector<std::string_view>& inputs;
    bool failed = false;

    bool next_is(std::string_view symbols) {
        rest = trim(rest);
        return !rest.empty() && symbols.find(rest.front()) != symbols.npos;
    }

    bool take(std::string_view symbols) {
        if (!next_is(symbols)) return false;
        rest.remove_prefix(1);
        return true;
    }

    std::uint64_t name() {
        const std::string_view word = rest.substr(0, rest.find_first_of(" ()!'^&*+|"));
        rest.remove_prefix(word.size());
        if (word == "0" || word == "1") return word == "1" ? ~std::uint64_t{0} : 0;
        const auto input = std::ranges::find(inputs, word);
        failed = failed || word.empty() || input == inputs.end();
        return failed ? 0 : columns[input - inputs.begin()];
    }

    std::uint64_t operand() {
        if (take("!")) return ~operand();
        const bool is_bracketed = take("(");
        std::uint64_t value = is_bracketed ? sum() : name();
        if (is_bracketed && !take(")")) failed = true;
        while (take("'")) value = ~value;
        return value;
    }

    std::uint64_t parity() {
        std::uint64_t value = operand();
        while (take("^")) value ^= operand();
        return value;
    }

    std::uint64_t product() {
        std::uint64_t value = parity();
        while (!failed && (take("&*") || (!next_is(")+|") && !rest.empty()))) value &= parity();
        return value;
    }

    std::uint64_t sum() {
        std::uint64_t value = product();
        while (take("+|")) value |= product();
        return value;
    }
};

}  // namespace

std::optional<std::uint64_t> truth_table(std::string_view function,
                                         const std::vector<std::string_view>& inputs) {
    if (inputs.size() > columns.size() || function.size() > max_length) return std::nullopt;
    Evaluator evaluator{function, inputs};
    const std::uint64_t table = evaluator.sum();
    if (evaluator.failed || !evaluator.rest.empty()) return std::nullopt;
    return table & (~std::uint64_t{0} >> (64 - (1 << inputs.size())));
}

}  // namespace gfsim::explore
