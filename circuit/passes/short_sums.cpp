#include "circuit/passes/short_sums.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <random>

#include "circuit/gates/gate_builder.hpp"

namespace gfsim::circuit {
namespace {

/// A set of outputs. A term's column is the set of those that it is added to.
using Column = std::uint32_t;
using Additions = std::vector<std::pair<Column, Column>>;

/// Makes every target from the unit columns, one addition at a time.
class ColumnSearch {
public:
    ColumnSearch(int outputs, std::vector<Column> targets)
        : targets_(std::move(targets)), terms_(std::size_t{1} << outputs) {
        for (Column column = 0; column < terms_.size(); ++column)
            terms_[column] = std::popcount(column);
        for (int i = 0; i < outputs; ++i) known_.push_back(Column{1} << i);
    }

    Additions run(std::mt19937& generator) {
        Additions additions;
        while (true) {
            std::erase_if(targets_, [&](Column target) { return terms_[target] == 1; });
            if (targets_.empty()) return additions;
            const auto near =
                std::ranges::find(targets_, 2, [&](Column target) { return terms_[target]; });
            const Column sum = near != targets_.end() ? *near : most_helpful(generator);
            const Column first =
                *std::ranges::find(known_, 1, [&](Column known) { return terms_[known ^ sum]; });
            additions.emplace_back(first, first ^ sum);
            known_.push_back(sum);
            for (Column column = 0; column < terms_.size(); ++column)
                terms_[column] = std::min<int>(terms_[column], terms_[column ^ sum] + 1);
        }
    }

private:
    /// The sum of two known columns that brings the most targets nearer, and the nearest of them.
    Column most_helpful(std::mt19937& generator) const {
        std::tuple<int, int, std::uint32_t, Column> best{};
        for (std::size_t i = 0; i < known_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const Column sum = known_[i] ^ known_[j];
                int helped = 0;
                int distance = 0;
                for (const Column target : targets_) {
                    if (terms_[target ^ sum] + 1 >= terms_[target]) continue;
                    ++helped;
                    distance += terms_[target];
                }
                best = std::max(best, {helped, -distance, generator(), sum});
            }
        }
        return std::get<3>(best);
    }

    std::vector<Column> targets_;
    std::vector<Column> known_;
    /// By column: the fewest known ones that add up to it.
    std::vector<std::uint8_t> terms_;
};

Additions shortest_additions(int outputs, const std::vector<Column>& targets) {
    // A wider network has fewer tries, since each takes longer.
    const int tries = std::clamp(4096 >> outputs, 1, 16);
    std::mt19937 generator;
    Additions best = ColumnSearch(outputs, targets).run(generator);
    for (int i = 1; i < tries; ++i) {
        Additions other = ColumnSearch(outputs, targets).run(generator);
        if (other.size() < best.size()) best = std::move(other);
    }
    return best;
}

std::map<Column, std::vector<Net>> terms_by_column(const Network& network) {
    std::vector<Column> columns(network.net_count());
    for (std::size_t i = 0; i < network.outputs.size(); ++i)
        columns[network.outputs[i]] ^= Column{1} << i;
    std::map<Column, std::vector<Net>> terms;
    for (Net net = network.net_count() - 1; net > low_net; --net) {
        const Gate* gate =
            net < network.first_gate() ? nullptr : &network.gates[net - network.first_gate()];
        if (gate != nullptr && gate->kind == GateKind::xor2) {
            columns[gate->inputs[0]] ^= columns[net];
            columns[gate->inputs[1]] ^= columns[net];
        } else if (columns[net] != 0) {
            terms[columns[net]].push_back(net);
        }
    }
    return terms;
}

}  // namespace

Network with_short_output_sums(const Network& network) {
    const auto outputs = static_cast<int>(network.outputs.size());
    GateBuilder gates(network.first_gate(), network.gates.size());
    std::vector<Net> renamed(network.first_gate());
    std::iota(renamed.begin(), renamed.end(), 0);
    for (const Gate& gate : network.gates) renamed.push_back(gates.copy(gate, renamed));

    std::map<Column, std::vector<Net>> terms = terms_by_column(network);
    std::vector<Column> targets;
    for (auto& [column, nets] : terms) {
        targets.push_back(column);
        for (Net& net : nets) net = renamed[net];
    }
    // Transposed, u + v = w says that what goes to the outputs w goes to u and to v.
    const Additions additions = shortest_additions(outputs, targets);
    for (auto addition = additions.rbegin(); addition != additions.rend(); ++addition) {
        const Net sum = gates.tree(GateKind::xor2, terms[addition->first ^ addition->second]);
        terms[addition->first].push_back(sum);
        terms[addition->second].push_back(sum);
    }
    Network result{network.input_bits};
    for (int i = 0; i < outputs; ++i)
        result.outputs.push_back(gates.tree(GateKind::xor2, terms[Column{1} << i]));
    result.gates = gates.take_gates();
    return trimmed(std::move(result));
}

Network short_linear_map(const LinearMap& map, int input_bits) {
    Network result{input_bits};
    GateBuilder gates(result.first_gate(), map.rows.size());
    const bool has_fewer_outputs = std::ssize(map.rows) < input_bits;
    if (has_fewer_outputs) {
        for (const std::vector<int>& row : map.rows) {
            std::vector<Net> terms(row.begin(), row.end());
            for (Net& term : terms) term += first_input_net;
            result.outputs.push_back(gates.tree(GateKind::xor2, terms));
        }
        result.gates = gates.take_gates();
        return with_short_output_sums(result);
    }
    // Here a column is a set of inputs.
    std::map<Column, Net> sums{{0, low_net}};
    for (int i = 0; i < input_bits; ++i) sums[Column{1} << i] = first_input_net + i;
    std::vector<Column> rows(map.rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const int bit : map.rows[i]) rows[i] ^= Column{1} << bit;
    }
    std::vector<Column> targets = rows;
    std::erase(targets, 0);
    for (const auto& [u, v] : shortest_additions(input_bits, targets))
        sums[u ^ v] = gates.xor_of(sums.at(u), sums.at(v));
    for (const Column row : rows) result.outputs.push_back(sums.at(row));
    result.gates = gates.take_gates();
    return trimmed(std::move(result));
}

}  // namespace gfsim::circuit
