#pragma once

#include <cstdint>
#include <limits>
#include <list>
#include <string_view>
#include <vector>

#include "arith/software/software.hpp"

namespace gfsim::arith::software {

/// Collects what counting words execute on this thread while it lives.
class Tally {
public:
    explicit Tally(int rho);
    ~Tally();
    Tally(const Tally&) = delete;
    Tally& operator=(const Tally&) = delete;

    static Tally& active() { return *active_; }

    /// Charges what follows to this statement.
    void enter(std::string_view statement);
    Counts& counts() { return *current_; }
    double total_ops() const;
    /// Writes the means over `products` into the result.
    void report(Result& result, int products) const;

    const int rho;
    double split_words = 0;
    /// Null unless steps are wanted.
    std::vector<Step>* trace = nullptr;

private:
    static inline thread_local Tally* active_ = nullptr;
    std::list<std::pair<std::string, Counts>> statements_;
    Counts* current_ = nullptr;
};

/// A processor's word. Every algorithm is written once over this type: with `counting` it reports
/// each operation to the Tally, and without, it compiles to the bare instructions.
template <typename Unsigned, bool counting>
struct BasicWord {
    using Machine = Unsigned;
    static constexpr int bits = std::numeric_limits<Machine>::digits;

    static BasicWord of(std::uint64_t value) { return {static_cast<Machine>(value)}; }
    /// For a count from 1 to `bits`.
    static BasicWord low_ones(int count) { return of(~std::uint64_t{0} >> (64 - count)); }

    static void count([[maybe_unused]] double Counts::* kind, [[maybe_unused]] int amount = 1) {
        if constexpr (counting) Tally::active().counts().*kind += amount;
    }
    /// One word of a rotation or of a shift across words, which the papers charge as a whole.
    static BasicWord rotated(std::uint64_t value) {
        if constexpr (counting) count(&Counts::other_ops, Tally::active().rho);
        return of(value);
    }
    static void statement([[maybe_unused]] std::string_view name) {
        if constexpr (counting) Tally::active().enter(name);
    }
    static void note_split([[maybe_unused]] int words) {
        if constexpr (counting) Tally::active().split_words += words;
    }
    /// Calls `make_step` only if a trace is being taken.
    template <typename MakeStep>
    static void trace([[maybe_unused]] MakeStep make_step) {
        if constexpr (counting) {
            if (auto* steps = Tally::active().trace) steps->push_back(make_step());
        }
    }
    template <typename Table>
    static auto look_up(const Table& table, std::size_t index) {
        count(&Counts::table_reads);
        return table[index];
    }

    friend BasicWord operator^(BasicWord a, BasicWord b) {
        count(&Counts::xor_ops);
        return of(a.value ^ b.value);
    }
    friend BasicWord operator&(BasicWord a, BasicWord b) {
        count(&Counts::and_ops);
        return of(a.value & b.value);
    }
    friend BasicWord operator<<(BasicWord a, int shift) {
        count(&Counts::other_ops);
        return of(std::uint64_t{a.value} << shift);
    }
    friend BasicWord operator>>(BasicWord a, int shift) {
        count(&Counts::other_ops);
        return of(a.value >> shift);
    }

    Machine value = 0;
};

/// The word that starts `shift` bits into `low` and goes on into `high`. Nothing is counted.
template <typename Word>
std::uint64_t funnel(Word high, Word low, int shift) {
    return Word::of(low.value >> shift | std::uint64_t{high.value} << 1 << (Word::bits - 1 - shift))
        .value;
}

/// Copies `count` bits of an element, from bit `first`, into whole words.
template <typename Word>
void unpack(Word* words, const Bits& element, int first, int count) {
    for (int i = 0; i < count; ++i) {
        Word& word = words[i / Word::bits];
        if (i % Word::bits == 0) word = {};
        word.value |= Word::of(std::uint64_t{element[first + i]} << (i % Word::bits)).value;
    }
}

template <typename Word>
void pack(Bits& element, const Word* words, int first, int count) {
    for (int i = 0; i < count; ++i) {
        element.set(first + i, (words[i / Word::bits].value >> (i % Word::bits) & 1) != 0);
    }
}

}  // namespace gfsim::arith::software
