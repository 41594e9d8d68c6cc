#include "circuit/passes/merging.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <numeric>
#include <random>
#include <unordered_map>

namespace gfsim::circuit {
namespace {

/// Random for a net that is no sum, and for a sum the XOR of its terms'.
using Signature = std::array<std::uint64_t, 2>;

template <typename Key>
using NetsBy = std::unordered_map<Key, Net, boost::hash<Key>>;

}  // namespace

Network merged(const Network& network, std::span<const int> arrivals) {
    std::mt19937_64 generator;
    std::vector<Signature> signatures{{}};
    while (signatures.size() < network.first_gate())
        signatures.push_back({generator(), generator()});
    NetsBy<Signature> sums;
    NetsBy<std::array<Net, 4>> others;
    for (Net net = 0; net < signatures.size(); ++net) sums[signatures[net]] = net;

    Network result{network.input_bits};
    std::vector<int> levels(arrivals.begin(), arrivals.end());
    std::vector<Net> renamed(network.first_gate());
    std::iota(renamed.begin(), renamed.end(), 0);
    for (Gate gate : network.gates) {
        for (Net& input : gate.inputs) input = renamed[input];
        auto& [a, b, c] = gate.inputs;
        if (gate.kind <= GateKind::or2 && a > b) std::swap(a, b);
        const bool is_sum = gate.kind == GateKind::xor2;
        const Signature signature = is_sum ? Signature{signatures[a][0] ^ signatures[b][0],
                                                       signatures[a][1] ^ signatures[b][1]}
                                           : Signature{generator(), generator()};
        const auto next = static_cast<Net>(levels.size());
        Net& twin =
            is_sum ? sums.try_emplace(signature, next).first->second
                   : others.try_emplace({a, b, c, static_cast<Net>(gate.kind)}, next).first->second;
        const int level = 1 + std::max({levels[a], levels[b], levels[c]});
        if (twin == next || levels[twin] > level) {
            twin = next;
            sums.try_emplace(signature, next);
            result.gates.push_back(gate);
            signatures.push_back(signature);
            levels.push_back(level);
        }
        renamed.push_back(twin);
    }
    for (const Net net : network.outputs) result.outputs.push_back(renamed[net]);
    return trimmed(std::move(result));
}

}  // namespace gfsim::circuit
