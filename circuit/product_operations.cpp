#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "circuit/operations.hpp"

namespace gfsim::circuit {
namespace {

Word addend_or_zeros(Builder& c, Word addend, int width) {
    if (!addend) return c.zeros(width);
    c.require_width(addend, width, "the addend of a product");
    return addend;
}

/// Bits [from, from + width) of the schoolbook product.
Word product_window(Word a, Word b, int from, int width, Word addend) {
    Builder& c = a.builder();
    const std::int64_t products = std::int64_t{b.width()} * std::min(a.width(), width);
    return c.add({Op::carryless, width, {}, from}, {a, b, addend_or_zeros(c, addend, width)},
                 2 * products);
}

std::int64_t gates_per_slice(const SlidingForm& form, Word a, Word b) {
    const auto check = [&](int index, std::size_t count, const char* what) {
        if (index < 0 || index >= count) {
            a.builder().fail(fmt::format("a sliding form over {} and {} refers to {} {}",
                                         a.builder().describe(a), a.builder().describe(b), what,
                                         index));
        }
    };
    std::int64_t gates = 2 * std::ssize(form.products);
    for (const std::vector<int>& tree : form.trees) {
        for (const int tap : tree) check(tap, b.width(), "the second operand's bit");
        gates += std::ssize(tree) - 1;
    }
    for (const SlidingForm::Product& product : form.products) {
        check(product.a_bit, a.width(), "the first operand's bit");
        check(product.tree, form.trees.size(), "tree");
    }
    return gates;
}

}  // namespace

Word remainder(Word x, const Divisor& divisor, int shift) {
    Builder& c = x.builder();
    if (divisor.size() < 2 || divisor.back() < 0 || shift < 0 ||
        std::ranges::adjacent_find(divisor, std::less_equal{}) != divisor.end()) {
        c.fail(
            fmt::format("the remainder of {} needs a shift of 0 or more, and at least two "
                        "exponents, highest first",
                        c.describe(x)));
    }
    const int excess_bits = x.width() + shift - divisor.front();
    if (excess_bits <= 0) return place(x, shift, divisor.front());
    return c.add({Op::remainder, divisor.front(), {}, shift, divisor}, {x},
                 excess_bits * (std::ssize(divisor) - 1));
}

std::vector<Word> shifted_rows(Word x, const Divisor& divisor, int count) {
    std::vector<Word> rows{remainder(x, divisor)};
    while (std::ssize(rows) < count) rows.push_back(remainder(rows.back(), divisor, 1));
    return rows;
}

Word dot(Word digit, const std::vector<Word>& rows, Word addend) {
    Builder& c = digit.builder();
    if (rows.size() < digit.width()) {
        c.fail(fmt::format("the digit {} has only {} rows", c.describe(digit), rows.size()));
    }
    const int width = rows.front().width();
    std::vector<Word> operands{digit, addend_or_zeros(c, addend, width)};
    for (int j = 0; j < digit.width(); ++j) {
        c.require_width(rows[j], width, "a row of a dot product");
        operands.push_back(rows[j]);
    }
    return c.add({Op::dot, width}, operands, std::int64_t{2} * digit.width() * width);
}

Word carryless_product(Word a, Word b, Word addend) {
    return product_window(a, b, 0, addend ? addend.width() : a.width() + b.width() - 1, addend);
}

Word toeplitz_product(Word diagonals, Word vector, Word addend) {
    const int n = vector.width();
    if (diagonals.width() < n) {
        vector.builder().fail(fmt::format("{} is too few diagonals for {}",
                                          diagonals.builder().describe(diagonals),
                                          vector.builder().describe(vector)));
    }
    return product_window(diagonals, vector, n - 1, diagonals.width() - n + 1, addend);
}

Word sliding_products(SlidingForm form, Word a, Word b, Word enable, Word addend) {
    Builder& c = a.builder();
    const int slices = enable.width();
    const int width = form.output == SlidingForm::Output::diagonal
                          ? static_cast<int>(form.products.size())
                          : slices;
    const std::int64_t gates = slices * gates_per_slice(form, a, b);
    return c.add({Op::sliding, width, {}, 0, std::make_shared<const SlidingForm>(std::move(form))},
                 {a, b, enable, addend_or_zeros(c, addend, width)}, gates);
}

}  // namespace gfsim::circuit
