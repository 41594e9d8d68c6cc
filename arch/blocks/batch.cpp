#include "arch/blocks/batch.hpp"

#include <algorithm>

#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

namespace {

std::vector<Word> words_of(const std::vector<Batch>& batches) {
    std::vector<Word> words;
    words.reserve(batches.size());
    for (const Batch& batch : batches) words.push_back(batch.bits());
    return words;
}

/// Every coefficient of x ANDed with coefficient j of y.
Batch scaled(const Batch& x, const Batch& y, int j) {
    return Batch(x.bits() & concat(std::vector(x.size(), y.part(j, 1).bits())), x.lanes());
}

/// One batch with the lanes of all.
Batch joined(const std::vector<Batch>& batches) {
    const Batch& first = batches.front();
    std::vector<Word> parts;
    for (int i = 0; i < first.size(); ++i) {
        for (const Batch& batch : batches) parts.push_back(batch.part(i, 1).bits());
    }
    return Batch(concat(parts), first.lanes() * static_cast<int>(batches.size()));
}

/// The inverse of `joined`.
std::vector<Batch> separated(const Batch& all, int count) {
    const int lanes = all.lanes() / count;
    std::vector<Batch> batches;
    for (int which = 0; which < count; ++which) {
        std::vector<Word> parts;
        parts.reserve(all.size());
        for (int i = 0; i < all.size(); ++i) {
            parts.push_back(all.bits().slice((i * count + which) * lanes, lanes));
        }
        batches.emplace_back(concat(parts), lanes);
    }
    return batches;
}

}  // namespace

Batch Batch::part(int first, int size) const {
    return Batch(place(bits_, -first * lanes_, size * lanes_), lanes_);
}

Batch Batch::picked(const std::vector<int>& sources) const {
    if (lanes_ == 1) {
        std::vector<int> present = sources;
        std::ranges::replace_if(present, [&](int source) { return source >= size(); }, -1);
        return Batch(gather(bits_, present));
    }
    std::vector<Batch> coefficients;
    coefficients.reserve(sources.size());
    for (const int source : sources) coefficients.push_back(part(source, 1));
    return concat(coefficients);
}

Batch sum(const std::vector<Batch>& terms) {
    return Batch(sum(words_of(terms)), terms.front().lanes());
}

Batch concat(const std::vector<Batch>& parts) {
    return Batch(concat(words_of(parts)), parts.front().lanes());
}

Batch carryless_product(const Batch& a, const Batch& b) {
    if (a.lanes() == 1) return Batch(carryless_product(a.bits(), b.bits()));
    std::vector<Batch> rows;
    rows.reserve(b.size());
    for (int j = 0; j < b.size(); ++j) {
        rows.push_back(scaled(a, b, j).shifted(j, a.size() + b.size() - 1));
    }
    return sum(rows);
}

Batch toeplitz_product(const Batch& diagonals, const Batch& vector) {
    if (vector.lanes() == 1) return Batch(toeplitz_product(diagonals.bits(), vector.bits()));
    const int n = vector.size();
    std::vector<Batch> columns;
    columns.reserve(n);
    for (int j = 0; j < n; ++j) {
        columns.push_back(scaled(diagonals.part(n - 1 - j, diagonals.size() - n + 1), vector, j));
    }
    return sum(columns);
}

Recursion::Recursion(int size, int ways, int products, int cutoff) : cutoff_(cutoff) {
    std::int64_t leaves = 1;
    for (int part = size; !stops_at(part); part = ceil_div(part, ways)) leaves *= products;
    // Joining lanes takes time in proportion to the size. Simulation breaks even about here.
    constexpr int leaves_per_bit = 6;
    by_levels_ = leaves > leaves_per_bit * size;
}

std::vector<Batch> Recursion::solve(const std::vector<Factors>& problems,
                                    const std::function<Batch(const Factors&)>& product) const {
    if (!by_levels_) {
        std::vector<Batch> products;
        products.reserve(problems.size());
        for (const Factors& problem : problems) products.push_back(product(problem));
        return products;
    }
    std::vector<Batch> lefts;
    std::vector<Batch> rights;
    for (const auto& [left, right] : problems) {
        lefts.push_back(left);
        rights.push_back(right);
    }
    return separated(product({joined(lefts), joined(rights)}), static_cast<int>(problems.size()));
}

}  // namespace gfsim::arch
