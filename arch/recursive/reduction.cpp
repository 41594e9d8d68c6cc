#include "arch/recursive/reduction.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "circuit/gates/gate_builder.hpp"
#include "circuit/gates/network.hpp"

namespace gfsim::arch::recursive {
namespace {

using namespace circuit;

/// Long division makes each bit the dividend's plus some higher ones, which are the quotient's.
struct Row {
    std::set<int> singles;
    /// Those that it takes from a sum that another row has too.
    std::vector<std::pair<int, int>> pairs;
};

/// Between two of the low exponents, the most frequent first.
std::vector<int> distances(std::span<const int> exponents) {
    std::map<int, int> counts;
    for (std::size_t i = 0; i < exponents.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) ++counts[exponents[j] - exponents[i]];
    }
    std::vector<int> all;
    all.reserve(counts.size());
    for (const auto& [distance, count] : counts) all.push_back(distance);
    std::ranges::stable_sort(all, std::greater{}, [&](int distance) { return counts[distance]; });
    return all;
}

std::vector<Row> rows_of_division(int width, const Divisor& divisor) {
    const int m = divisor.front();
    const std::span<const int> low = std::span(divisor).subspan(1);
    std::vector<Row> rows(width);
    for (int q = m; q < width; ++q) {
        for (const int e : low) rows[q - m + e].singles.insert(q);
    }
    for (const int distance : distances(low)) {
        for (int q = m; q + distance < width; ++q) {
            std::vector<Row*> readers;
            for (const int e : low) {
                Row& row = rows[q - m + e];
                if (row.singles.contains(q) && row.singles.contains(q + distance))
                    readers.push_back(&row);
            }
            if (readers.size() < 2) continue;
            for (Row* row : readers) {
                row->singles.erase(q);
                row->singles.erase(q + distance);
                row->pairs.emplace_back(q, q + distance);
            }
        }
    }
    return rows;
}

}  // namespace

Word shared_remainder(Word x, const Divisor& divisor) {
    const std::vector<Row> rows = rows_of_division(x.width(), divisor);
    Network gates{x.width()};
    GateBuilder builder(gates.first_gate(), 0);
    std::vector<Net> bits(x.width());
    std::map<std::pair<int, int>, Net> sums;
    for (int i = x.width() - 1; i >= 0; --i) {
        std::vector<Net> terms{first_input_net + i};
        for (const int q : rows[i].singles) terms.push_back(bits[q]);
        for (const auto& pair : rows[i].pairs) {
            if (!sums.contains(pair))
                sums[pair] = builder.xor_of(bits[pair.first], bits[pair.second]);
            terms.push_back(sums[pair]);
        }
        bits[i] = builder.tree(GateKind::xor2, terms);
    }
    gates.gates = builder.take_gates();
    gates.outputs.assign(bits.begin(), bits.begin() + divisor.front());
    return network(std::move(gates), x);
}

}  // namespace gfsim::arch::recursive
