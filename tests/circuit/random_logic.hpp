#pragma once

#include <array>
#include <random>
#include <set>

#include "base/integers.hpp"
#include "circuit/operations.hpp"

namespace gfsim::circuit {

/// Wires random operations to each other, at widths on both sides of every kernel's limits.
class RandomLogic {
public:
    explicit RandomLogic(std::uint64_t seed) : generator_(seed) {}

    Block build(int widest = 700) {
        const int w =
            std::min(widest, std::array{1, 2, 7, 63, 64, 65, 128, 200, 640, 700}[below(10)]);
        words_ = {c_.input("a", w), c_.input("b", w), c_.constant(Bits::random(w, generator_))};
        std::vector<Register> registers;
        for (int i = 0; i < 4; ++i)
            words_.push_back(registers.emplace_back(c_.reg("r" + std::to_string(i), w)));
        for (int i = 0; i < 24; ++i) words_.push_back(operation(w));
        for (const Register& reg : registers) {
            if (below(2) == 0) reg.reset_to(1);
            reg.when(bit(), word()).when(bit(), word());
            if (below(2) == 0) reg.next(words_[words_.size() - 1 - below(4)]);
        }
        c_.output("state", concat({registers.begin(), registers.end()}));
        c_.output("last", words_.back());
        return c_.finish();
    }

    /// Without registers.
    Block build_bare() {
        const int w = std::array{1, 2, 7, 20, 65}[below(5)];
        words_ = {c_.input("a", w), c_.input("b", w)};
        for (int i = 0; i < 12; ++i) words_.push_back(operation(w));
        c_.output("any", word());
        c_.output("last", words_.back());
        return c_.finish();
    }

    /// Many small operations on a few registers that mostly hold, so that logic is skipped.
    Block build_controller() {
        const int w = std::array{1, 3, 70}[below(3)];
        const Word a = c_.input("a", w);
        const Word b = c_.input("b", w);
        const std::array registers{c_.reg("r0", w), c_.reg("r1", w), c_.reg("r2", w)};
        words_.assign(registers.begin(), registers.end());
        const Register read_once = c_.reg("read_once", 1).next(b[0]);
        for (int i = 0; i < 40; ++i) words_.push_back(operation(w));
        words_.push_back(times(select(bit(), read_once, bit()), word()));
        for (const Register& reg : registers) reg.when(a[0] & b[0], word() ^ a);
        for (int i = 0; i < 8; ++i) {
            const std::string name = std::to_string(i);
            c_.output("y" + name, c_.reg("z" + name, w).next(words_[words_.size() - 1 - 2 * i]));
        }
        return c_.finish();
    }

    /// One large sliding form; a third of them are sums of convolutions, or one tap short of that.
    Block build_network() {
        const int w = 1 + below(500);
        const Word a = c_.input("a", w);
        const Word b = c_.input("b", w);
        words_ = {a, b};
        SlidingForm form;
        if (below(3) == 0) {
            form = {std::vector<std::vector<int>>(w), {}, SlidingForm::Output::per_slice, false};
            for (int i = 0; i < w; ++i) form.products.push_back({i, i});
            for (int lines = 1 + below(3); lines > 0; --lines) {
                const int first = below(w);
                const int direction = below(2) == 0 ? 1 : -1;
                for (int i = 0; i < w; ++i) form.trees[i].push_back(wrap(first + direction * i, w));
            }
            if (below(4) == 0) form.trees[below(w)].pop_back();
        } else {
            form.trees = taps(1 + below(500), w, 4);
            for (int count = 1 + below(400); count > 0; --count) {
                form.products.push_back({below(w), below(static_cast<int>(form.trees.size()))});
            }
        }
        if (form.a_slides && below(2) == 0) mirror_trees(form);
        const Word enable = part(below(2) == 0 ? 16 : 100);
        const bool diagonal = form.output == SlidingForm::Output::diagonal;
        const Register z = c_.reg("z", diagonal ? form.products.size() : enable.width());
        c_.output("z", z.next(sliding_products(form, a, b, enable, z)));
        return c_.finish();
    }

private:
    int below(int limit) { return static_cast<int>(generator_() % limit); }
    Word word() { return words_[below(static_cast<int>(words_.size()))]; }

    Word part(int most) {
        const Word x = word();
        const int width = 1 + below(std::min(most, x.width()));
        return x.slice(below(x.width() - width + 1), width);
    }

    Word bit() {
        switch (below(6)) {
        case 0:
            return equals(part(2), 1);
        case 1:
            return less_than(word(), word());
        case 2:
            return is_zero(part(3));
        case 3:
            return equals(word(), Bits(1));
        default:
            return part(1);
        }
    }

    Divisor divisor(int degree) {
        std::set<int, std::greater<>> exponents{degree, 0, below(degree), below(degree)};
        return {exponents.begin(), exponents.end()};
    }

    std::vector<std::vector<int>> taps(int rows, int width, int most) {
        std::vector<std::vector<int>> all(rows);
        for (std::vector<int>& row : all) {
            for (int count = below(most + 1); count > 0; --count) row.push_back(below(width));
        }
        return all;
    }

    static void mirror_trees(SlidingForm& form) {
        for (std::size_t k = 1; k < form.products.size(); ++k) {
            form.products[k].tree = form.products[form.products.size() - k].tree;
        }
    }

    Word sliding(int w) {
        const Word a = part(w);
        const Word b = part(w);
        SlidingForm form{taps(1 + below(9), b.width(), below(4) == 0 ? 50 : 5)};
        for (int count = 1 + below(70); count > 0; --count) {
            form.products.push_back({below(a.width()), below(static_cast<int>(form.trees.size()))});
        }
        form.output =
            below(2) == 0 ? SlidingForm::Output::diagonal : SlidingForm::Output::per_slice;
        form.a_slides = below(3) > 0;
        if (below(3) == 0) mirror_trees(form);
        form.share_pairs = below(2) == 0;
        return sliding_products(form, a, b, part(130));
    }

    Word ring_product(int w) {
        const Divisor f = divisor(w);
        const Word digit = part(w > 200 ? 20 : 140);
        const Word addend = below(2) == 0 ? word() : remainder(word(), f, digit.width());
        return dot(digit, shifted_rows(word(), f, digit.width()), addend);
    }

    Word operation(int w) {
        switch (below(16)) {
        case 0:
            return sum({word(), rotate(word(), below(w)), shift_up(word(), below(w))});
        case 1:
            return word() & ~word();
        case 2:
            return either({word(), times(bit(), word()), word() & word()});
        case 3:
            return select(bit(), word(), word() ^ word());
        case 4:
            return increment(word());
        case 5:
            return linear({taps(w, w, 3)}, word());
        case 6:
            return resize(concat({part(w), part(w), part(w)}), w);
        case 7:
            return ring_product(w);
        case 8:
            return remainder(concat({part(w), part(w)}), divisor(w), below(150));
        case 9:
            return carryless_product(part(w), part(70), word());
        case 10:
            return resize(toeplitz_product(word(), part(70)), w);
        case 11:
            return pick(resize(word(), 2), {word(), word(), word()});
        case 12:
            return rom(resize(word(), 3),
                       {Bits::random(w, generator_), Bits::random(w, generator_), Bits::ones(w)});
        case 13:
            return dot(resize(word(), 3), {word(), word(), word()});
        case 14:
            return remainder(word(), divisor(w), below(150));
        default:
            return resize(sliding(w), w) ^ word();
        }
    }

    std::mt19937_64 generator_;
    Builder c_{"random"};
    std::vector<Word> words_;
};

}  // namespace gfsim::circuit
