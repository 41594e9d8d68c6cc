#include "arch/blocks/karatsuba.hpp"

#include "arch/blocks/batch.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

namespace {

/// The coefficients first, first + 2, ... of x.
Batch every_other(const Batch& x, int first, int size) {
    std::vector<int> sources(size);
    for (int i = 0; i < size; ++i) sources[i] = first + 2 * i;
    return x.picked(sources);
}

/// even(x²) + x·odd(x²)
Batch interleaved(const Batch& even, const Batch& odd) {
    std::vector<int> sources(even.size() + odd.size());
    for (int i = 0; i < sources.size(); ++i) sources[i] = i / 2 + (i % 2) * even.size();
    return concat({even, odd}).picked(sources);
}

class Karatsuba {
public:
    Karatsuba(int size, KaratsubaVariant variant, int cutoff)
        : variant_(variant), recursion_(size, 2, 3, cutoff) {}

    Batch operator()(const Factors& factors) const {
        const auto& [a, b] = factors;
        const int n = a.size();
        if (recursion_.stops_at(n)) return carryless_product(a, b);
        const Factors low{half(a, 0), half(b, 0)};
        const Factors high{half(a, 1), half(b, 1)};
        const std::vector<Batch> products =
            recursion_.solve({low, high, {low.left ^ high.left, low.right ^ high.right}}, *this);
        // What padding adds to the top of P_1 is zero, though its gates may not show it.
        return combined(products[0], products[1].part(0, 2 * (n / 2) - 1), products[2], n);
    }

private:
    Batch half(const Batch& x, int which) const {
        const int h = ceil_div(x.size(), 2);
        return variant_ == KaratsubaVariant::even_odd ? every_other(x, which, h)
                                                      : x.part(which * h, h);
    }

    Batch combined(const Batch& p0, const Batch& p1, const Batch& middle, int n) const {
        const int h = ceil_div(n, 2);
        const int size = 2 * n - 1;
        if (variant_ == KaratsubaVariant::even_odd) {
            return interleaved(p0.part(0, n) ^ p1.shifted(1, n),
                               sum({middle.part(0, n - 1), p0.part(0, n - 1), p1.part(0, n - 1)}));
        }
        if (variant_ == KaratsubaVariant::refined) {
            const Batch q = p0.part(0, size - h) ^ p1.shifted(h, size - h);
            return sum({q.part(0, size), q.shifted(h, size), middle.shifted(h, size)});
        }
        return sum({p0.part(0, size), middle.shifted(h, size), p0.shifted(h, size),
                    p1.shifted(h, size), p1.shifted(2 * h, size)});
    }

    KaratsubaVariant variant_;
    Recursion recursion_;
};

}  // namespace

Word karatsuba_product(Word a, Word b, KaratsubaVariant variant, int cutoff) {
    a.builder().require_width(b, a.width(), "the second factor of a Karatsuba product");
    return Karatsuba(a.width(), variant, cutoff)({Batch(a), Batch(b)}).bits();
}

}  // namespace gfsim::arch
