#include "circuit/passes/merging.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace gfsim::circuit {
namespace {

/// For a sum, the XOR of its terms'; for any other net, a hash of what it is.
using Signature = std::array<std::uint64_t, 2>;

/// By the finaliser of SplitMix64, on each half.
Signature hashed(Signature state, const Signature& more) {
    for (std::size_t i = 0; i < state.size(); ++i) {
        std::uint64_t& z = state[i];
        z += more[i] + (i + 1) * 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        z ^= z >> 31;
    }
    return state;
}

Signature signature_of(const Gate& gate, std::span<const Signature> signatures) {
    Signature a = signatures[gate.inputs[0]];
    Signature b = signatures[gate.inputs[1]];
    if (gate.kind == GateKind::xor2) return {a[0] ^ b[0], a[1] ^ b[1]};
    if (gate.kind <= GateKind::or2 && a > b) std::swap(a, b);
    const auto kind = static_cast<std::uint64_t>(gate.kind);
    return hashed(hashed(hashed({kind, kind}, a), b), signatures[gate.inputs[2]]);
}

}  // namespace

Network merged(const Network& network, std::span<const int> arrivals) {
    std::vector<Signature> signatures;
    signatures.reserve(network.net_count());
    std::vector<Net> table(std::bit_ceil(2 * network.net_count()), unused_net);
    const auto twin_of = [&](const Signature& signature) -> Net& {
        for (std::size_t slot = signature[0];; ++slot) {
            Net& net = table[slot & (table.size() - 1)];
            if (net == unused_net || signatures[net] == signature) return net;
        }
    };
    for (Net net = 0; net < network.first_gate(); ++net) {
        signatures.push_back(net == low_net ? Signature{} : hashed({}, {net, net}));
        twin_of(signatures.back()) = net;
    }

    Network result{network.input_bits};
    std::vector<int> levels(arrivals.begin(), arrivals.end());
    std::vector<Net> renamed(network.first_gate());
    std::iota(renamed.begin(), renamed.end(), 0);
    for (Gate gate : network.gates) {
        for (Net& input : gate.inputs) input = renamed[input];
        const auto [a, b, c] = gate.inputs;
        const int level = 1 + std::max({levels[a], levels[b], levels[c]});
        const Signature signature = signature_of(gate, signatures);
        Net& twin = twin_of(signature);
        if (twin == unused_net || levels[twin] > level) {
            twin = static_cast<Net>(levels.size());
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
