#include "explore/synthesis/liberty/boolean.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/text.hpp"

namespace gfsim::explore::liberty {
namespace {

/// Liberty binds inversion tightest, then XOR, then AND (which a space also stands for), then OR.
struct Evaluator {
    std::string_view rest;
    const Variables& variables;
    bool failed = false;
    int depth = 0;

    bool next_is(std::string_view symbols) {
        rest = trim(rest);
        return !failed && !rest.empty() && symbols.find(rest.front()) != symbols.npos;
    }

    bool take(std::string_view symbols) {
        if (!next_is(symbols)) return false;
        rest.remove_prefix(1);
        return true;
    }

    TruthTable name() {
        const std::string_view word = rest.substr(0, rest.find_first_of(" ()!'^&*+|"));
        rest.remove_prefix(word.size());
        if (word == "0" || word == "1") return word == "1" ? ~TruthTable{0} : 0;
        const auto variable = variables.find(word);
        failed = failed || variable == variables.end();
        return failed ? 0 : variable->second;
    }

    TruthTable bracketed() {
        constexpr int max_depth = 100;
        if (++depth > max_depth) failed = true;
        const TruthTable value = sum();
        --depth;
        if (!take(")")) failed = true;
        return value;
    }

    TruthTable operand() {
        TruthTable value = 0;
        while (take("!")) value = ~value;
        value ^= take("(") ? bracketed() : name();
        while (take("'")) value = ~value;
        return value;
    }

    TruthTable parity() {
        TruthTable value = operand();
        while (take("^")) value ^= operand();
        return value;
    }

    TruthTable product() {
        TruthTable value = parity();
        while (!failed && (take("&*") || (!next_is(")+|") && !rest.empty()))) value &= parity();
        return value;
    }

    TruthTable sum() {
        TruthTable value = product();
        while (take("+|")) value |= product();
        return value;
    }
};

}  // namespace

std::optional<TruthTable> truth_table(std::string_view expression, const Variables& variables) {
    Evaluator evaluator{expression, variables};
    const TruthTable table = evaluator.sum();
    if (evaluator.failed || !evaluator.rest.empty()) return std::nullopt;
    return table;
}

TruthTable cofactor(TruthTable function, int input, bool level) {
    const int distance = 1 << input;
    const TruthTable half = (level ? function >> distance : function) & ~input_tables[input];
    return half | half << distance;
}

std::string sum_of_products(TruthTable function, const std::vector<std::string>& inputs) {
    std::vector<std::string> products;
    for (TruthTable uncovered = function; uncovered != 0;) {
        // One row, which grows along every input that it can without leaving the function.
        const int row = std::countr_zero(uncovered);
        TruthTable product = TruthTable{1} << row;
        std::vector<std::string> factors;
        for (int i = 0; i < std::ssize(input_tables); ++i) {
            const bool level = (row >> i & 1) != 0;
            if (const TruthTable wider = cofactor(product, i, level); (wider & ~function) == 0) {
                product = wider;
            } else {
                factors.push_back((level ? "" : "!") + inputs.at(i));
            }
        }
        products.push_back(fmt::format("({})", fmt::join(factors, "*")));
        uncovered &= ~product;
    }
    return fmt::format("{}", fmt::join(products, "+"));
}

}  // namespace gfsim::explore::liberty
