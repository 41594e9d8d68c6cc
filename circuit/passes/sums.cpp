#include "circuit/passes/sums.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <queue>
#include <utility>

#include "circuit/gates/gate_builder.hpp"

namespace gfsim::circuit {
namespace {

/// Sharing stops after looking at so many terms, which only a dense matrix of thousands of rows
/// has.
constexpr std::int64_t max_visits = 1'000'000'000;

/// An XOR gate with the XOR gates below it that nothing else reads.
struct Tree {
    Net root;
    /// Those that no other tree has, and the others.
    std::vector<Net> own_terms;
    std::vector<Net> common_terms;
    /// By Kraft's inequality, terms fit under a root at level L if their 2^(level - L) add up to
    /// at most 1. This is what they leave.
    double room = 1;
};

bool is_sum_gate(const Gate& gate) {
    return gate.kind == GateKind::xor2 && !gate.is_mask;
}

/// By net: it is a sum or an input that only one other sum reads.
std::vector<bool> find_inner_gates(const Network& network) {
    // A reader that is no sum counts double.
    std::vector<int> readers(network.net_count());
    for (const Net net : network.outputs) readers[net] += 2;
    for (const Gate& gate : network.gates) {
        for (const Net input : gate.inputs) readers[input] += is_sum_gate(gate) ? 1 : 2;
    }
    std::vector<bool> is_inner(readers.size());
    for (Net net = 0; net < readers.size(); ++net)
        is_inner[net] =
            readers[net] == 1 &&
            (net < network.first_gate() || is_sum_gate(network.gates[net - network.first_gate()]));
    return is_inner;
}

class Sums {
public:
    Sums(const Network& network, std::span<const int> arrivals)
        : network_(network),
          levels_(arrivals.begin(), arrivals.end()),
          is_inner_(find_inner_gates(network)) {
        for (Net net = network.first_gate(); net < network.net_count(); ++net) {
            const auto [a, b, c] = gate(net).inputs;
            levels_.push_back(is_sum(net) && !is_inner_[net]
                                  ? add_tree(net)
                                  : 1 + std::max({levels_[a], levels_[b], levels_[c]}));
        }
        trees_with_.resize(network.net_count());
        for (std::size_t i = 0; i < trees_.size(); ++i) {
            for (const Net term : trees_[i].own_terms)
                trees_with_[term].push_back(static_cast<int>(i));
        }
        for (Tree& tree : trees_) {
            const auto common = std::ranges::stable_partition(
                tree.own_terms, [&](Net term) { return trees_with_[term].size() == 1; });
            tree.common_terms.assign(common.begin(), common.end());
            tree.own_terms.erase(common.begin(), common.end());
        }
    }

    /// Paar's method: the pair that the most trees have goes first. A term's count can only fall,
    /// so it is found again only when its last one is the highest.
    void share_pairs() {
        std::priority_queue<std::pair<int, std::int64_t>> queue;
        const auto offer = [&](int count, Net term) {
            if (count > 1) queue.emplace(count, -std::int64_t{term});
        };
        for (Net net = 0; net < trees_with_.size(); ++net)
            offer(static_cast<int>(trees_with_[net].size()), net);
        while (!queue.empty() && visits_ < max_visits) {
            const auto term = static_cast<Net>(-queue.top().second);
            queue.pop();
            const auto [partner, count] = best_partner(term);
            if (count > 1 && (queue.empty() || count >= queue.top().first))
                offer(count, add_pair(term, partner));
            offer(count, term);
        }
    }

    Network build(std::span<const int> arrivals) {
        GateBuilder gates(network_.first_gate(), network_.gates.size());
        gates.begin_node(0, Role::core);
        for (Net net = 0; net < arrivals.size(); ++net) gates.set_arrival(net, arrivals[net]);
        renamed_.assign(levels_.size(), unused_net);
        std::iota(renamed_.begin(), renamed_.begin() + network_.first_gate(), 0);
        auto tree = trees_.begin();
        std::vector<Net> terms;
        for (Net net = network_.first_gate(); net < network_.net_count(); ++net) {
            if (!is_sum(net)) renamed_[net] = gates.copy(gate(net), renamed_);
            if (!is_sum(net) || is_inner_[net]) continue;
            terms.clear();
            for (const std::vector<Net>* some : {&tree->own_terms, &tree->common_terms}) {
                for (const Net term : *some) terms.push_back(built(term, gates));
            }
            renamed_[(tree++)->root] = gates.tree(GateKind::xor2, terms);
        }
        Network result{network_.input_bits, gates.take_gates()};
        for (const Net net : network_.outputs) result.outputs.push_back(renamed_[net]);
        return trimmed(std::move(result));
    }

private:
    const Gate& gate(Net net) const { return network_.gates[net - network_.first_gate()]; }
    bool is_sum(Net net) const { return net >= network_.first_gate() && is_sum_gate(gate(net)); }

    /// Returns the least level that its root can have.
    int add_tree(Net root) {
        std::vector<Net> found;
        for (std::vector pending{root}; !pending.empty();) {
            const Net net = pending.back();
            pending.pop_back();
            for (const Net input : std::span(gate(net).inputs).first(2))
                (is_sum(input) && is_inner_[input] ? pending : found).push_back(input);
        }
        std::ranges::sort(found);
        Tree& tree = trees_.emplace_back(Tree{root});
        int level = 0;
        for (const Net term : found) {
            const bool cancels = !tree.own_terms.empty() && tree.own_terms.back() == term;
            cancels ? tree.own_terms.pop_back() : tree.own_terms.push_back(term);
            level = std::max(level, levels_[term]);
        }
        double load = 0;
        for (const Net term : tree.own_terms) load += std::ldexp(1.0, levels_[term] - level);
        for (; load > 1; load /= 2) ++level;
        tree.room = 1 - load;
        return level;
    }

    /// What it takes from a tree's room to join these two first.
    double excess(const Tree& tree, Net a, Net b) const {
        const auto [early, late] = std::minmax(levels_[a], levels_[b]);
        return early == late ? 0
                             : std::ldexp(1.0, late - levels_[tree.root]) -
                                   std::ldexp(1.0, early - levels_[tree.root]);
    }

    std::pair<Net, int> best_partner(Net term) {
        counts_.resize(levels_.size());
        std::vector<Net> partners;
        for (const int index : trees_with_[term]) {
            const Tree& tree = trees_[index];
            visits_ += std::ssize(tree.common_terms);
            for (const Net other : tree.common_terms) {
                if (other != term && excess(tree, term, other) <= tree.room &&
                    counts_[other]++ == 0)
                    partners.push_back(other);
            }
        }
        std::pair<Net, int> best{unused_net, 0};
        for (const Net other : partners) {
            if (const int count = std::exchange(counts_[other], 0); count > best.second)
                best = {other, count};
        }
        return best;
    }

    /// Gives the pair a net of its own, after those of the network.
    Net add_pair(Net a, Net b) {
        const auto pair = static_cast<Net>(levels_.size());
        std::vector<int> both;
        std::ranges::set_intersection(trees_with_[a], trees_with_[b], std::back_inserter(both));
        std::erase_if(both,
                      [&](int index) { return excess(trees_[index], a, b) > trees_[index].room; });
        for (const int index : both) {
            Tree& tree = trees_[index];
            tree.room -= excess(tree, a, b);
            std::erase_if(tree.common_terms, [&](Net term) { return term == a || term == b; });
            tree.common_terms.push_back(pair);
        }
        for (const Net term : {a, b}) {
            std::erase_if(trees_with_[term],
                          [&](int index) { return std::ranges::binary_search(both, index); });
        }
        pairs_.push_back({a, b});
        levels_.push_back(1 + std::max(levels_[a], levels_[b]));
        trees_with_.push_back(std::move(both));
        return pair;
    }

    /// A pair is built where it is first needed.
    Net built(Net term, GateBuilder& gates) {
        if (renamed_[term] == unused_net) {
            const auto [a, b] = pairs_[term - network_.net_count()];
            const Net first = built(a, gates);
            renamed_[term] = gates.xor_of(first, built(b, gates));
        }
        return renamed_[term];
    }

    const Network& network_;
    std::vector<int> levels_;
    std::vector<bool> is_inner_;
    /// In the order of their roots.
    std::vector<Tree> trees_;
    /// By term, ascending.
    std::vector<std::vector<int>> trees_with_;
    std::vector<std::array<Net, 2>> pairs_;
    std::vector<int> counts_;
    std::vector<Net> renamed_;
    std::int64_t visits_ = 0;
};

}  // namespace

Network with_sums_rebuilt(const Network& network, std::span<const int> arrivals) {
    Sums sums(network, arrivals);
    sums.share_pairs();
    return sums.build(arrivals);
}

Forecast::Forecast(Network network)
    : network_(std::move(network)), is_inner_(find_inner_gates(network_)) {}

std::vector<double> Forecast::output_weights(std::vector<double> weights) const {
    const auto read = [&](Net net) {
        constexpr std::uint64_t mantissa = (std::uint64_t{1} << 52) - 1;
        const auto power_of_two =
            (std::bit_cast<std::uint64_t>(weights[net]) + mantissa) & ~mantissa;
        return is_inner_[net] ? weights[net] : std::bit_cast<double>(power_of_two);
    };
    weights.reserve(network_.net_count());
    for (const Gate& gate : network_.gates) {
        const double a = read(gate.inputs[0]);
        const double b = read(gate.inputs[1]);
        // A term that is very early must not vanish in the sum.
        constexpr double least_growth = 1 + 0x1p-40;
        weights.push_back(is_sum_gate(gate) ? std::max(a + b, std::max(a, b) * least_growth)
                                            : 2 * std::max({a, b, read(gate.inputs[2])}));
    }
    std::vector<double> at_outputs;
    at_outputs.reserve(network_.outputs.size());
    for (const Net net : network_.outputs) at_outputs.push_back(weights[net]);
    return at_outputs;
}

}  // namespace gfsim::circuit
