#include <algorithm>
#include <map>
#include <unordered_map>

#include "circuit/gates/lower_operation.hpp"

namespace gfsim::circuit {
namespace {

std::size_t cyclic(std::size_t index, std::size_t size) {
    return index < size ? index : index % size;
}

/// The XOR trees of all slices, slice by slice.
std::vector<Net> lower_trees(GateBuilder& g, const SlidingForm& form, Nets b, int slices) {
    std::unordered_map<std::uint64_t, Net> pairs;
    const auto shared_pair = [&](Net x, Net y) {
        const auto [pair, is_new] =
            pairs.try_emplace(std::uint64_t{std::min(x, y)} << 32 | std::max(x, y));
        if (is_new) pair->second = g.xor_of(x, y);
        return pair->second;
    };
    std::vector<Net> sums;
    sums.reserve(slices * form.trees.size());
    std::vector<Net> terms;
    for (int s = 0; s < slices; ++s) {
        for (const std::vector<int>& taps : form.trees) {
            terms.clear();
            for (std::size_t i = 0; i < taps.size(); ++i) {
                const Net tap = b[cyclic(taps[i] + s, b.size())];
                if (form.share_pairs && i % 2 == 1) {
                    terms.back() = shared_pair(terms.back(), tap);
                } else {
                    terms.push_back(tap);
                }
            }
            sums.push_back(g.tree(GateKind::xor2, terms));
        }
    }
    return sums;
}

}  // namespace

void lower_sliding(GateBuilder& g, const SlidingForm& form, const std::vector<Nets>& operands,
                   std::span<Net> out) {
    const Nets a = operands[0];
    const Nets enables = operands[2];
    const Nets addend = operands[3];
    const int slices = static_cast<int>(enables.size());
    const std::vector<Net> sums = lower_trees(g, form, operands[1], slices);

    // One copy of `a` for each distinct enable, masked bit by bit as it is asked for.
    std::map<Net, std::vector<Net>> copies;
    std::vector<Net*> copy_of_slice;
    for (const Net enable : enables) {
        copy_of_slice.push_back(
            copies.try_emplace(enable, a.size(), unused_net).first->second.data());
    }
    const auto product = [&](const SlidingForm::Product& factors, int s) {
        const std::size_t bit = cyclic(factors.a_bit + (form.a_slides ? s : 0), a.size());
        Net& masked = copy_of_slice[s][bit];
        if (masked == unused_net) masked = g.mask(enables[s], a[bit]);
        return g.and_of(masked, sums[s * form.trees.size() + factors.tree]);
    };

    std::vector<Net> terms;
    for (int i = 0; i < out.size(); ++i) {
        terms.assign(1, addend[i]);
        if (form.output == SlidingForm::Output::per_slice) {
            for (const auto& factors : form.products) terms.push_back(product(factors, i));
        } else {
            for (std::size_t s = 0, k = i; s < slices; ++s, k = (k == 0 ? out.size() : k) - 1) {
                terms.push_back(product(form.products[k], static_cast<int>(s)));
            }
        }
        out[i] = g.tree(GateKind::xor2, terms);
    }
}

}  // namespace gfsim::circuit
