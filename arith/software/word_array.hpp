#pragma once

#include <algorithm>
#include <vector>

#include "arith/software/multiplier.hpp"
#include "base/integers.hpp"

namespace gfsim::arith::software {

/// A pointer to words whose accesses are counted as Fan and Hasan count them: an index with an
/// offset costs an addition, and moving the pointer for a call costs nothing.
template <typename Word>
class WordArray {
public:
    WordArray(std::vector<Word>& words) : words_(words.data()) {}

    WordArray operator+(int offset) const { return WordArray(words_ + offset); }

    Word read(int index) const {
        Word::count(&Counts::array_reads);
        return words_[index];
    }
    Word read(int index, int offset) const { return read(indexed(index, offset)); }
    void write(int index, Word word) const {
        Word::count(&Counts::array_writes);
        words_[index] = word;
    }
    /// XORs the word in.
    void update(int index, Word word) const {
        Word::count(&Counts::array_updates);
        words_[index] = words_[index] ^ word;
    }
    void update(int index, int offset, Word word) const { update(indexed(index, offset), word); }
    void clear(int count) const {
        for (int j = 0; j < count; ++j) write(j, Word{});
    }

    /// XORs `count` bits of `source`, from its bit `from`, into the bits from `to`. The two ranges
    /// do not overlap, and `source` has a word to spare at its end.
    void add_bits(int to, WordArray source, int from, int count) const {
        while (count > 0) {
            const int place = to % Word::bits;
            const int taken = std::min(count, Word::bits - place);
            const int index = from / Word::bits;
            Word word = source.read(index);
            if (const int shift = from % Word::bits; shift != 0) {
                word = Word::rotated(funnel(source.read(index, 1), word, shift));
            }
            if (taken < Word::bits) word = (word & Word::low_ones(taken)) << place;
            update(to / Word::bits, word);
            to += taken;
            from += taken;
            count -= taken;
        }
    }

private:
    explicit WordArray(Word* words) : words_(words) {}

    static int indexed(int index, int offset) {
        Word::count(&Counts::index_additions);
        return index + offset;
    }

    Word* words_;
};

/// The operands and the product, which both polynomial algorithms have.
template <typename Word>
class PolynomialMultiplier : public Multiplier {
public:
    explicit PolynomialMultiplier(const Parameters& parameters)
        : n_(parameters.m),
          words_(ceil_div(n_, Word::bits)),
          middle_(parameters.modulus.exponents.begin() + 1, parameters.modulus.exponents.end() - 1),
          a_(words_ + 1),
          b_(a_),
          c_(2 * words_ + 1),
          stack_(3 * words_) {}

    void load(const Bits& a, const Bits& b) override {
        unpack(a_.data(), a, 0, n_);
        unpack(b_.data(), b, 0, n_);
    }
    Bits product() const override {
        Bits element(n_);
        pack(element, c_.data(), 0, n_);
        return element;
    }

protected:
    int n_;
    int words_;
    /// The exponents of the modulus between n and 0, highest first.
    std::vector<int> middle_;
    std::vector<Word> a_;
    std::vector<Word> b_;
    std::vector<Word> c_;
    /// A call on s words takes 3s/2 of these, and passes the rest on.
    std::vector<Word> stack_;
};

}  // namespace gfsim::arith::software
