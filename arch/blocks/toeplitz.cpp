// T_0, T_1, ... are the blocks of the matrix from its top right corner to its bottom left, and V_0
// is the lowest block of the vector. Blocks of size h are windows of 2h - 1 diagonals, h apart, so
// their sums overlap, and each is built once.

#include "arch/blocks/toeplitz.hpp"

#include "arch/blocks/batch.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

namespace {

Batch window(const Batch& diagonals, int index, int h) {
    return diagonals.part(index * h, 2 * h - 1);
}

class SplitToeplitz {
public:
    SplitToeplitz(int size, int split, int cutoff)
        : split_(split), recursion_(size, split, split == 2 ? 3 : 6, cutoff) {}

    Batch operator()(const Factors& factors) const {
        const auto& [diagonals, vector] = factors;
        const int n = vector.size();
        if (recursion_.stops_at(n)) return toeplitz_product(diagonals, vector);
        const int h = ceil_div(n, split_);
        const Batch t = diagonals.shifted(split_ * h - n, 2 * split_ * h - 1);
        return (split_ == 2 ? two_way(t, vector, h) : three_way(t, vector, h)).part(0, n);
    }

private:
    ///     P = T_1·(V_0 + V_1)      D_0 = (T_0 + T_1)·V_1 + P      D_1 = (T_1 + T_2)·V_0 + P
    Batch two_way(const Batch& t, const Batch& v, int h) const {
        const Batch v0 = v.part(0, h);
        const Batch v1 = v.part(h, h);
        const Batch pairs = t.part(0, 3 * h - 1) ^ t.part(h, 3 * h - 1);
        const std::vector<Batch> products = recursion_.solve(
            {{window(pairs, 0, h), v1}, {window(pairs, 1, h), v0}, {window(t, 1, h), v0 ^ v1}},
            *this);
        const Batch& p = products[2];
        return concat({products[0], products[1]}) ^ concat({p, p});
    }

    ///     P = T_1·(V_1 + V_2)      D_0 = (T_0 + T_1 + T_2)·V_2 + P + Q
    ///     Q = T_2·(V_0 + V_2)      D_1 = (T_1 + T_2 + T_3)·V_1 + P + R
    ///     R = T_3·(V_0 + V_1)      D_2 = (T_2 + T_3 + T_4)·V_0 + Q + R
    Batch three_way(const Batch& t, const Batch& v, int h) const {
        const Batch v0 = v.part(0, h);
        const Batch v1 = v.part(h, h);
        const Batch v2 = v.part(2 * h, h);
        const auto run = [&](int index) { return t.part(index * h, h); };
        const Batch low_pair = run(1) ^ run(2);
        const Batch high_pair = run(3) ^ run(4);
        const Batch triples = concat({low_pair, low_pair, high_pair, high_pair}) ^
                              concat({run(0), run(3), run(2), run(5)});
        const std::vector<Batch> products = recursion_.solve({{window(triples, 0, h), v2},
                                                              {window(triples, 1, h), v1},
                                                              {window(triples, 2, h), v0},
                                                              {window(t, 1, h), v1 ^ v2},
                                                              {window(t, 2, h), v0 ^ v2},
                                                              {window(t, 3, h), v0 ^ v1}},
                                                             *this);
        const Batch& p = products[3];
        const Batch& q = products[4];
        const Batch& r = products[5];
        return sum({concat({products[0], products[1], products[2]}), concat({p, p, q}),
                    concat({q, r, r})});
    }

    int split_;
    Recursion recursion_;
};

}  // namespace

Word split_toeplitz_product(Word diagonals, Word vector, int split, int cutoff) {
    const int n = vector.width();
    vector.builder().require_width(diagonals, 2 * n - 1, "a square Toeplitz matrix");
    return SplitToeplitz(n, split, cutoff)({Batch(diagonals), Batch(vector)}).bits();
}

}  // namespace gfsim::arch
