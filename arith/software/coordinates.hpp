#pragma once

#include <algorithm>
#include <vector>

#include "arith/software/multiplier.hpp"
#include "base/integers.hpp"

namespace gfsim::arith::software {

/// A normal-basis element in words. An element of a composite field has several lanes of m bits,
/// each of which starts on a word and rotates by itself.
template <typename Word>
class Coordinates {
public:
    explicit Coordinates(int m, int lanes = 1)
        : m_(m),
          lanes_(lanes),
          lane_words_(ceil_div(m, Word::bits)),
          top_mask_(Word::low_ones((m - 1) % Word::bits + 1)),
          words_(lanes * lane_words_),
          spare_(words_) {}

    void load(const Bits& element) {
        for (int i = 0; i < lanes_; ++i) unpack(&words_[i * lane_words_], element, i * m_, m_);
    }
    Bits bits() const {
        Bits element(lanes_ * m_);
        for (int i = 0; i < lanes_; ++i) pack(element, &words_[i * lane_words_], i * m_, m_);
        return element;
    }
    /// In bit 0. Reaching it is not counted.
    Word coordinate(unsigned i) const {
        return Word::of(words_[i / Word::bits].value >> (i % Word::bits) & 1);
    }

    void clear() { std::ranges::fill(words_, Word{}); }
    void assign(const Coordinates& other) { std::ranges::copy(other.words_, words_.begin()); }
    void assign_and(const Coordinates& a, const Coordinates& b) {
        for (int i = 0, n = size(); i < n; ++i) words_[i] = a.words_[i] & b.words_[i];
    }
    /// a + b, with the lanes of b turned down by `turn`, which costs only other addresses.
    void assign_sum(const Coordinates& a, const Coordinates& b, int turn = 0) {
        const int n = size();
        const int offset = turn * lane_words_;
        for (int i = 0; i < n - offset; ++i) words_[i] = a.words_[i] ^ b.words_[i + offset];
        for (int i = n - offset; i < n; ++i) words_[i] = a.words_[i] ^ b.words_[i + offset - n];
    }
    void add(const Coordinates& term, int turn = 0) { assign_sum(*this, term, turn); }
    void flip(int i) {
        Word& word = words_[i / Word::bits];
        word = word ^ Word::of(std::uint64_t{1} << (i % Word::bits));
    }
    /// Adds the unit. For one lane only.
    void complement() {
        for (Word& word : words_) {
            word = word ^ (&word == &words_.back() ? top_mask_ : Word::low_ones(Word::bits));
        }
    }
    bool parity() const {
        Word sum = words_[0];
        for (int i = 1; i < size(); ++i) sum = sum ^ words_[i];
        for (int half = Word::bits / 2; half > 0; half /= 2) sum = sum ^ (sum >> half);
        return (sum & Word::of(1)).value != 0;
    }

    /// The paper's >>, which squares. The count is below m.
    void rotate_up(int count) { rotate_down(count == 0 ? 0 : m_ - count); }
    /// The paper's <<.
    void rotate_down(int count) {
        if (lane_words_ == 1) {
            const int up = m_ - 1 - count;
            const std::uint64_t mask = top_mask_.value;
            for (Word& word : words_) {
                const std::uint64_t lane = word.value;
                word = Word::rotated((lane >> count | lane << 1 << up) & mask);
            }
            return;
        }
        for (int i = 0; i < size(); i += lane_words_) rotate_lane(&spare_[i], &words_[i], count);
        words_.swap(spare_);
    }

private:
    int size() const { return lanes_ * lane_words_; }

    void rotate_lane(Word* out, const Word* in, unsigned count) const {
        const int n = lane_words_;
        const int skipped = count / Word::bits;
        const int down = count % Word::bits;
        // The bits that wrap round start in word `seam`, at bit `up`.
        const int seam = (m_ - count - 1) / Word::bits;
        const int up = (m_ - count - 1) % Word::bits + 1;
        for (int i = 0; i < seam; ++i) {
            out[i] = Word::rotated(funnel(in[skipped + i + 1], in[skipped + i], down));
        }
        const Word above = skipped + seam + 1 < n ? in[skipped + seam + 1] : Word{};
        out[seam] = Word::rotated(funnel(above, in[skipped + seam], down) |
                                  funnel(in[0], Word{}, Word::bits - up));
        for (int i = seam + 1; i < n; ++i) {
            out[i] = Word::rotated(funnel(in[i - seam], in[i - seam - 1], Word::bits - up));
        }
        out[n - 1].value &= top_mask_.value;
    }

    int m_;
    int lanes_;
    int lane_words_;
    Word top_mask_;
    std::vector<Word> words_;
    std::vector<Word> spare_;
};

/// The operands and the product, which every normal-basis algorithm has.
template <typename Word>
class NormalMultiplier : public Multiplier {
public:
    explicit NormalMultiplier(int m, int lanes = 1) : a_(m, lanes), b_(a_), c_(a_) {}

    void load(const Bits& a, const Bits& b) override {
        a_.load(a);
        b_.load(b);
    }
    Bits product() const override { return c_.bits(); }

protected:
    Coordinates<Word> a_;
    Coordinates<Word> b_;
    Coordinates<Word> c_;
};

}  // namespace gfsim::arith::software
