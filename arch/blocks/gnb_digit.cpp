#include "arch/blocks/gnb_digit.hpp"

#include <algorithm>
#include <map>

#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

namespace {

/// The bits j + shift, for j in a row of the multiplication matrix.
std::vector<int> shifted_row(const arith::NormalBasis& basis, int row, int shift) {
    std::vector<int> taps = basis.rows[wrap(row, basis.m)];
    for (int& tap : taps) tap = wrap(tap + shift, basis.m);
    std::ranges::sort(taps);
    return taps;
}

/// The gates b_x + b_y that have been built. In slice s, a pair of taps is (x + s, y + s).
class BuiltPairs {
public:
    BuiltPairs(int m, int d) : m_(m), d_(d) {}

    int new_gates(int x, int y) {
        const auto [built, first] = locate(x, y);
        int count = 0;
        for (int s = first; s < first + d_; ++s) count += (*built)[s < m_ ? s : s - m_] ? 0 : 1;
        return count;
    }

    void build(int x, int y) {
        const auto [built, first] = locate(x, y);
        for (int s = 0; s < d_; ++s) (*built)[(first + s) % m_] = true;
    }

private:
    /// A gate is known by the shorter way round from one of its bits to the other.
    std::pair<std::vector<bool>*, int> locate(int x, int y) {
        if (2 * wrap(y - x, m_) > m_) std::swap(x, y);
        return {&by_distance_.try_emplace(wrap(y - x, m_), m_).first->second, x};
    }

    int m_;
    int d_;
    std::map<int, std::vector<bool>> by_distance_;
};

}  // namespace

SlidingForm full_size_slice(const arith::NormalBasis& basis) {
    SlidingForm form;
    for (int l = 0; l < basis.m; ++l) {
        form.trees.push_back(shifted_row(basis, -l, l));
        form.products.push_back({0, l});
    }
    return form;
}

SlidingForm half_size_slice(const arith::NormalBasis& basis) {
    const int m = basis.m;
    SlidingForm form;
    for (int l = 0; l <= m / 2; ++l) form.trees.push_back(shifted_row(basis, 2 * l, -l));
    for (int l = 0; l < m; ++l) form.products.push_back({wrap(-l, m), std::min(l, m - l)});
    return form;
}

SlidingForm smallest_slice(const arith::NormalBasis& basis) {
    return basis.m % 2 == 1 ? half_size_slice(basis) : full_size_slice(basis);
}

// Greedy: tree by tree, take the pair of remaining taps that adds the fewest gates, and among
// equals the lowest.
SlidingForm with_shared_pairs(SlidingForm form, int m, int d) {
    BuiltPairs built(m, d);
    for (std::vector<int>& taps : form.trees) {
        for (auto first = taps.begin(); taps.end() - first >= 2; first += 2) {
            std::pair best{first, first + 1};
            int fewest = d + 1;
            for (auto x = first; x != taps.end(); ++x) {
                for (auto y = x + 1; y != taps.end(); ++y) {
                    const int gates = built.new_gates(*x, *y);
                    if (gates >= fewest) continue;
                    fewest = gates;
                    best = {x, y};
                }
            }
            built.build(*best.first, *best.second);
            std::rotate(first, best.first, best.first + 1);
            std::rotate(first + 1, best.second, best.second + 1);
        }
    }
    form.share_pairs = true;
    return form;
}

Word slice_enables(Word low, Word high, int low_count, int d) {
    if (low_count == 0 || low.node() == high.node()) return repeat(high, d);
    return circuit::concat({repeat(low, low_count), repeat(high, d - low_count)});
}

Word serial_product(Builder& builder, const arith::NormalBasis& basis, int d) {
    const int m = basis.m;
    const Register ra = builder.reg("ra", m).on_start(builder.input("a", m));
    const Register rb = builder.reg("rb", m).on_start(builder.input("b", m));
    ra.next(rotate(ra, -d));
    rb.next(rotate(rb, -d));
    SlidingForm form{.trees = basis.rows, .output = SlidingForm::Output::per_slice};
    for (int i = 0; i < m; ++i) form.products.push_back({i, i});
    return sliding_products(std::move(form), ra, rb, builder.ones(d)).named("digit");
}

}  // namespace gfsim::arch
