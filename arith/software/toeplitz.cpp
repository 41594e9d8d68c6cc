// The Toeplitz matrix-vector product of Fan and Hasan (their Tables I to III), which gives
// a * b * x^(-shift). They treat x^n + x^v + 1 with shift v; the steps before and after the
// product are extended here to any modulus and shift, and come down to theirs in that case.
//
// The matrix of N rows is a string t: the entry in row r and column j is bit N + j - r.
#include <array>
#include <bit>
#include <cstdlib>

#include "arith/software/word_array.hpp"

namespace gfsim::arith::software {
namespace {

struct ByteTables {
    /// All ones for a byte of odd weight.
    std::array<std::int8_t, 256> parity{};
    std::array<std::uint8_t, 256> reversed{};
};

constexpr ByteTables byte_tables = [] {
    ByteTables tables;
    for (unsigned byte = 1; byte < 256; ++byte) {
        tables.parity[byte] = std::popcount(byte) % 2 != 0 ? -1 : 0;
        tables.reversed[byte] = tables.reversed[byte / 2] >> 1 | (byte % 2) << 7;
    }
    return tables;
}();

template <typename Word>
class Toeplitz final : public PolynomialMultiplier<Word> {
public:
    explicit Toeplitz(const Parameters& parameters)
        : PolynomialMultiplier<Word>(parameters),
          shift_(parameters.shift),
          split_(this->middle_[this->middle_.size() / 2]),
          t_(this->c_),
          d_(this->a_),
          reversed_(d_) {}

    std::string variant() const override { return "Tables I to III"; }
    std::int64_t memory_bits() const override { return 8 * sizeof byte_tables; }

    void multiply() override {
        Word::statement("form_matrix");
        transform(d_, this->b_);
        form_matrix(t_, d_);
        Word::statement("clear_product");
        Array(d_).clear(this->words_);
        add_product(d_, t_, this->a_, this->words_, this->stack_);
        Word::statement("transform_back");
        transform_back(this->c_, d_);
    }

private:
    using Array = WordArray<Word>;

    /// From the coordinates in which the matrix is Toeplitz. For a trinomial it is a rotation.
    void transform_back(Array c, Array d) const {
        const int n = this->n_;
        const int v = split_;
        c.clear(this->words_);
        c.add_bits(v, d, 0, n - v);
        c.add_bits(0, d, n - v, v);
        for (const int e : this->middle_) {
            c.add_bits(std::min(e, v), d, n - std::max(e, v), std::abs(e - v));
        }
    }

    /// Undoes transform_back, in pieces so short that each needs only finished bits.
    void transform(Array d, Array c) const {
        const int n = this->n_;
        const int v = split_;
        const std::vector<int>& middle = this->middle_;
        d.clear(this->words_);
        d.add_bits(0, c, v, n - v);
        d.add_bits(n - v, c, 0, v);
        for (int end = middle.front() - v; end > 0; end -= n - middle.front()) {
            const int first = std::max(0, end - (n - middle.front()));
            for (const int e : middle) {
                d.add_bits(first, d, first + n - e, std::min(end, e - v) - first);
            }
        }
        for (int first = n - v + middle.back(); first < n; first += middle.back()) {
            const int end = std::min(n, first + middle.back());
            for (const int e : middle) {
                const int start = std::max(first, n - v + e);
                d.add_bits(start, d, start - e, end - start);
            }
        }
    }

    /// Column `shift` of the matrix is d. The rest follows by the recurrence of the modulus.
    void form_matrix(Array t, Array d) {
        const int n = this->n_;
        const int padding = this->words_ * Word::bits - n;
        const std::vector<int>& middle = this->middle_;
        reverse(reversed_, d);
        t.clear(2 * this->words_);
        t.add_bits(padding + shift_ + 1, reversed_, padding, n);
        for (int end = padding + shift_ + 1; end > padding + 1;) {
            const int count = std::min(end - padding - 1, middle.back());
            end -= count;
            for (const int e : middle) t.add_bits(end, t, end + e, count);
            t.add_bits(end, t, end + n, count);
        }
        for (int first = padding + shift_ + n + 1; first < padding + 2 * n;) {
            const int count = std::min(padding + 2 * n - first, n - middle.front());
            for (const int e : middle) t.add_bits(first, t, first - n + e, count);
            t.add_bits(first, t, first - n, count);
            first += count;
        }
    }

    void reverse(Array out, Array in) const {
        for (int j = 0; j < this->words_; ++j) {
            const Word word = in.read(j);
            Word mirrored = reversed_byte(word);
            for (int at = 8; at < Word::bits; at += 8) {
                mirrored = (mirrored << 8) ^ reversed_byte(word >> at);
            }
            out.write(this->words_ - 1 - j, mirrored);
        }
    }

    static Word reversed_byte(Word word) {
        return Word::of(Word::look_up(byte_tables.reversed, word.value & 255));
    }

    /// All ones if the weight is odd.
    static Word parity(Word word) {
#pragma GCC unroll 3
        for (int half = Word::bits / 2; half >= 8; half /= 2) word = word ^ (word >> half);
        return Word::of(Word::look_up(byte_tables.parity, word.value & 255));
    }

    /// One inner product for each row. Rows 8 apart are a byte apart in t, and so need no shift.
    static void add_word_product(Array c, Array t, Array v) {
        Word::statement("leaf");
        Word low = t.read(0);
        Word high = t.read(1);
        const Word vector = v.read(0);
        Word sum{};
#pragma GCC unroll 8
        for (int bit = 0; bit < 8; ++bit) {
#pragma GCC unroll 8
            for (int r = bit; r < Word::bits; r += 8) {
                const Word row =
                    r == bit ? high : Word::of(funnel(high, low, Word::bits - (r - bit)));
                sum = sum ^ (parity(row & vector) & Word::of(std::uint64_t{1} << r));
            }
            high = Word::rotated(funnel(high, low, Word::bits - 1));
            low = low << 1;
        }
        c.update(0, sum);
    }

    /// c += T v, where v has s words and t has 2s.
    static void add_product(Array c, Array t, Array v, int s, Array stack) {
        if (s % 2 == 0) return add_halved_product(c, t, v, s, stack);
        // The paper has only even lengths. The last row and column of words go one by one.
        const int top = s - 1;
        add_word_product(c + top, t + top, v + top);
        for (int j = 0; j < top; ++j) {
            add_word_product(c + top, t + j, v + j);
            add_word_product(c + j, t + (2 * top - j), v + top);
        }
        if (top > 0) add_halved_product(c, t + 1, v, top, stack);
    }

    static void add_halved_product(Array c, Array t, Array v, int s, Array stack) {
        const int half = s / 2;
        const Array sum = stack;
        const Array shared = stack + s;
        const Array rest = shared + half;
        Word::note_split(s);
        Word::statement("split T0+T1");
        for (int j = 0; j < s; ++j) sum.write(j, t.read(j, half) ^ t.read(j, s));
        add_product(c, sum, v + half, half, rest);
        Word::statement("split T1+T2");
        for (int j = 0; j < s; ++j) sum.write(j, t.read(j) ^ t.read(j, half));
        add_product(c + half, sum, v, half, rest);
        Word::statement("split V0+V1");
        for (int j = 0; j < half; ++j) sum.write(j, v.read(j) ^ v.read(j, half));
        Word::statement("split clear");
        shared.clear(half);
        add_product(shared, t + half, sum, half, rest);
        Word::statement("split add_P2_low");
        for (int j = 0; j < half; ++j) c.update(j, shared.read(j));
        Word::statement("split add_P2_high");
        for (int j = 0; j < half; ++j) c.update(j, half, shared.read(j));
    }

    int shift_;
    /// The paper's v. The median exponent makes the transformation cheapest.
    int split_;
    std::vector<Word> t_;
    std::vector<Word> d_;
    std::vector<Word> reversed_;
};

}  // namespace

std::unique_ptr<Multiplier> make_toeplitz(const Parameters& parameters, bool counting) {
    return make_multiplier<Toeplitz>(parameters, counting);
}

}  // namespace gfsim::arith::software
