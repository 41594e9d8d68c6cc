// The Karatsuba routine that Fan and Hasan compare with (their Table IV), and a reduction.
#include <array>

#include "arith/software/word_array.hpp"

namespace gfsim::arith::software {
namespace {

/// Entry 256a + b is the product of the bytes a and b.
const std::vector<std::uint16_t>& byte_products() {
    static const std::vector<std::uint16_t> table = [] {
        std::vector<std::uint16_t> products(1 << 16);
        for (int a = 0; a < 256; ++a) {
            std::uint16_t* row = &products[256 * a];
            for (int b = 1; b < 256; ++b) row[b] = row[b / 2] << 1 ^ (b % 2 != 0 ? a : 0);
        }
        return products;
    }();
    return table;
}

template <typename Word>
class Karatsuba final : public PolynomialMultiplier<Word> {
public:
    using PolynomialMultiplier<Word>::PolynomialMultiplier;

    std::string variant() const override { return "Table IV"; }
    std::int64_t memory_bits() const override { return 16 * std::ssize(byte_products()); }

    void multiply() override {
        Word::statement("clear_product");
        Array(this->c_).clear(2 * this->words_);
        add_product(this->c_, this->a_, this->b_, this->words_, this->stack_);
        reduce(this->c_);
    }

private:
    using Array = WordArray<Word>;

    /// The low, middle and high parts of the product of two polynomials of `bits` bits.
    template <int bits>
    [[gnu::always_inline]] std::array<Word, 3> split_product(Word a, Word b) const {
        constexpr int half = bits / 2;
        const Word a_low = a & Word::low_ones(half);
        const Word b_low = b & Word::low_ones(half);
        const Word a_high = a >> half;
        const Word b_high = b >> half;
        const Word low = narrow_product<half>(a_low, b_low);
        const Word high = narrow_product<half>(a_high, b_high);
        return {low, narrow_product<half>(a_low ^ a_high, b_low ^ b_high) ^ low ^ high, high};
    }

    /// A product that fits one word.
    template <int bits>
    [[gnu::always_inline]] Word narrow_product(Word a, Word b) const {
        if constexpr (bits == 8) {
            return Word::of(Word::look_up(table_, ((a << 8) ^ b).value));
        } else {
            const auto [low, middle, high] = split_product<bits>(a, b);
            return low ^ (middle << bits / 2) ^ (high << bits);
        }
    }

    void add_word_product(Array c, Array a, Array b) const {
        Word::statement("leaf");
        if constexpr (Word::bits == 8) {
            const std::size_t index = 256 * a.read(0).value + b.read(0).value;
            c.update(0, Word::of(Word::look_up(table_, index)));
            c.update(1, Word::of(Word::look_up(table_, index) >> 8));
        } else {
            const auto [low, middle, high] = split_product<Word::bits>(a.read(0), b.read(0));
            c.update(0, low ^ (middle << Word::bits / 2));
            c.update(1, high ^ (middle >> Word::bits / 2));
        }
    }

    /// c += a * b, for operands of s words.
    void add_product(Array c, Array a, Array b, int s, Array stack) const {
        if (s % 2 == 0) return add_halved_product(c, a, b, s, stack);
        // The paper has only even lengths. The top word of an odd one is multiplied word by word.
        const int top = s - 1;
        add_word_product(c + 2 * top, a + top, b + top);
        for (int j = 0; j < top; ++j) {
            add_word_product(c + (top + j), a + top, b + j);
            add_word_product(c + (top + j), a + j, b + top);
        }
        if (top > 0) add_halved_product(c, a, b, top, stack);
    }

    void add_halved_product(Array c, Array a, Array b, int s, Array stack) const {
        const int half = s / 2;
        const Array part = stack;
        const Array b_sum = stack + s;
        const Array rest = b_sum + half;
        Word::note_split(s);
        Word::statement("split clear_1");
        part.clear(s);
        add_product(part, a, b, half, rest);
        Word::statement("split add_low_1");
        for (int j = 0; j < s; ++j) c.update(j, part.read(j));
        Word::statement("split add_low_2");
        for (int j = 0; j < s; ++j) c.update(j, half, part.read(j));
        Word::statement("split clear_2");
        part.clear(s);
        add_product(part, a + half, b + half, half, rest);
        Word::statement("split add_high_1");
        for (int j = 0; j < s; ++j) c.update(j, s, part.read(j));
        Word::statement("split add_high_2");
        for (int j = 0; j < s; ++j) c.update(j, half, part.read(j));
        Word::statement("split sum_a");
        for (int j = 0; j < half; ++j) part.write(j, a.read(j) ^ a.read(j, half));
        Word::statement("split sum_b");
        for (int j = 0; j < half; ++j) b_sum.write(j, b.read(j) ^ b.read(j, half));
        add_product(c + half, part, b_sum, half, rest);
    }

    /// From the top, in pieces so short that none is added onto itself.
    void reduce(Array c) const {
        Word::statement("reduce");
        const int n = this->n_;
        for (int end = 2 * n - 1; end > n;) {
            const int count = std::min(end - n, n - this->middle_.front());
            end -= count;
            for (const int e : this->middle_) c.add_bits(end - n + e, c, end, count);
            c.add_bits(end - n, c, end, count);
        }
    }

    const std::uint16_t* table_ = byte_products().data();
};

}  // namespace

std::unique_ptr<Multiplier> make_karatsuba(const Parameters& parameters, bool counting) {
    return make_multiplier<Karatsuba>(parameters, counting);
}

}  // namespace gfsim::arith::software
