#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "circuit/operations.hpp"

namespace gfsim::circuit {
namespace {

void require_equal_widths(const char* operation, Word a, Word b) {
    if (a.width() != b.width()) {
        a.builder().fail(fmt::format("widths differ in {} of {} and {}", operation,
                                     a.builder().describe(a), b.builder().describe(b)));
    }
}

Word bitwise(Op op, const char* operation, const std::vector<Word>& terms) {
    if (terms.empty()) throw CircuitError(fmt::format("{} needs at least one term", operation));
    const Word first = terms.front();
    if (terms.size() == 1) return first;
    for (const Word term : terms) require_equal_widths(operation, first, term);
    return first.builder().add({op, first.width()}, terms, first.width() * (std::ssize(terms) - 1));
}

Word pick_below(Word index, int level, const std::vector<Word>& options, std::size_t first) {
    if (level < 0) return options[first];
    const Word low = pick_below(index, level - 1, options, first);
    const std::size_t middle = first + (std::size_t{1} << level);
    if (middle >= options.size()) return low;
    return select(index[level], pick_below(index, level - 1, options, middle), low);
}

void require_address(Word address, std::size_t choices, const char* user) {
    constexpr int max_address_bits = 24;
    if (choices == 0 || address.width() > max_address_bits ||
        (choices - 1) >> address.width() != 0) {
        address.builder().fail(fmt::format("{} of {} words cannot be addressed by {}", user,
                                           choices, address.builder().describe(address)));
    }
}

}  // namespace

Word operator^(Word a, Word b) {
    return sum({a, b});
}

Word operator&(Word a, Word b) {
    return bitwise(Op::bitwise_and, "an AND", {a, b});
}

Word operator|(Word a, Word b) {
    return either({a, b});
}

Word operator~(Word x) {
    return x.builder().add({Op::bitwise_not, x.width()}, {x}, x.width());
}

Word sum(const std::vector<Word>& terms) {
    return bitwise(Op::sum, "an XOR", terms);
}

Word either(const std::vector<Word>& terms) {
    return bitwise(Op::bitwise_or, "an OR", terms);
}

Word times(Word bit, Word x) {
    x.builder().require_width(bit, 1, "the first operand of times");
    return x.builder().add({Op::times, x.width()}, {bit, x}, x.width());
}

Word select(Word bit, Word if_one, Word if_zero) {
    Builder& c = if_one.builder();
    c.require_width(bit, 1, "the condition of a select");
    require_equal_widths("a select", if_one, if_zero);
    if (if_one.node() == if_zero.node()) return if_one;
    return c.add({Op::select, if_one.width()}, {bit, if_one, if_zero}, if_one.width());
}

Word pick(Word index, const std::vector<Word>& options) {
    require_address(index, options.size(), "a pick");
    return pick_below(index, index.width() - 1, options, 0);
}

Word linear(LinearMap map, Word x) {
    std::int64_t gates = 0;
    for (const std::vector<int>& row : map.rows) {
        for (const int tap : row) {
            if (tap < 0 || tap >= x.width()) {
                x.builder().fail(
                    fmt::format("a linear map reads bit {} of {}", tap, x.builder().describe(x)));
            }
        }
        gates += std::max<std::int64_t>(0, std::ssize(row) - 1);
    }
    const int width = static_cast<int>(map.rows.size());
    return x.builder().add(
        {Op::linear, width, {}, 0, std::make_shared<const LinearMap>(std::move(map))}, {x}, gates);
}

Word any(Word x) {
    return x.builder().add({Op::any, 1}, {x}, x.width());
}

Word is_zero(Word x) {
    return ~any(x);
}

Word equals(Word x, const Bits& value) {
    if (value.bit_length() > x.width()) {
        x.builder().fail(
            fmt::format("{} can never equal {}", x.builder().describe(x), value.to_hex()));
    }
    return x.builder().add({Op::equals, 1, {}, 0, value.resized(x.width())}, {x}, x.width() + 1);
}

Word equals(Word x, std::uint64_t value) {
    return equals(x, Bits(64, value));
}

Word less_than(Word a, Word b) {
    require_equal_widths("a comparison", a, b);
    return a.builder().add({Op::less, 1}, {a, b}, 3 * a.width());
}

Word increment(Word x) {
    return x.builder().add({Op::increment, x.width()}, {x}, 3 * x.width());
}

Word rom(Word address, std::vector<Bits> words) {
    require_address(address, words.size(), "a ROM");
    const int width = words.front().width();
    std::int64_t gates = 0;
    for (const Bits& word : words) {
        if (word.width() != width) address.builder().fail("the words of a ROM differ in width");
        gates += 2 + word.popcount();
    }
    return address.builder().add({Op::rom, width, {}, 0, std::move(words)}, {address}, gates);
}

}  // namespace gfsim::circuit
