#include "circuit/engine/plans.hpp"

#include <algorithm>
#include <numeric>

#include "base/integers.hpp"
#include "circuit/engine/sliding_plan.hpp"
#include "circuit/gates/network.hpp"

namespace gfsim::circuit::engine {
namespace {

void flip(Limb* limbs, int bit) {
    limbs[bit / 64] ^= Limb{1} << (bit % 64);
}

}  // namespace

Bits tail_of(const Divisor& divisor) {
    Bits tail(divisor[1] + 1);
    for (const int exponent : std::span(divisor).subspan(1)) tail.flip(exponent);
    return tail;
}

Bits reciprocal_of(const Divisor& divisor, int excess) {
    Bits quotient(excess);
    for (int bit = excess; bit > 0; --bit) {
        if (bit < excess && !quotient[bit]) continue;
        for (const int exponent : std::span(divisor).subspan(1)) {
            const int fed = bit - (divisor.front() - exponent);
            if (fed < 0) break;
            quotient.flip(fed);
        }
    }
    return quotient;
}

const Limb* Plans::contents(const Node& node) {
    const Limb*& stored = contents_[&node];
    if (stored != nullptr) return stored;
    if (node.op != Op::rom) return stored = arena_.limbs_of(node.bits().words());
    std::vector<Limb> all;
    for (const Bits& word : node.rom_words()) {
        all.insert(all.end(), word.words().begin(), word.words().end());
    }
    return stored = arena_.limbs_of(all);
}

const Limb* Plans::mask(int from, int width, int limbs) {
    const Limb*& stored = masks_[{from, width, limbs}];
    if (stored != nullptr) return stored;
    Limb* const ones = arena_.limbs(limbs);
    const auto below = [](int bit) { return low_ones(std::max(bit, 0)); };
    for (int i = 0; i < limbs; ++i) ones[i] = below(from + width - 64 * i) & ~below(from - 64 * i);
    return stored = ones;
}

Term Plans::term(const Limb* source, const Segment& segment, int limbs) {
    const bool unrolled = limbs <= max_unrolled_limbs;
    const int first = unrolled ? 0 : segment.to / 64;
    const int count = unrolled ? limbs : words_for(segment.to + segment.width) - first;
    const int to = segment.to - 64 * first;
    const int distance = segment.from - to;
    return {source + (distance >> 6), mask(to, segment.width, count), distance & 63, first, count};
}

Plans::Linear Plans::linear(const Node& node, int input_width) {
    if (const auto known = linear_.find(&node); known != linear_.end()) return known->second;
    std::vector<Tap> taps;
    std::vector<Limb*> images(ceil_div(input_width, 4));
    std::vector<bool> is_read(images.size());
    for (int row = 0; row < node.width; ++row) {
        for (const int tap : node.map().rows[row]) {
            taps.push_back({tap, row});
            is_read[tap / 4] = true;
        }
    }
    // A tap costs about as much as four limbs of a table.
    const int limbs = words_for(node.width);
    if (4 * std::ssize(taps) <= std::ranges::count(is_read, true) * limbs) {
        return linear_[&node] = {KernelKind::gather, arena_.keep_all<Tap>(taps),
                                 static_cast<int>(taps.size())};
    }
    std::vector<NibbleTable> tables;
    for (int nibble = 0; nibble < images.size(); ++nibble) {
        if (!is_read[nibble]) continue;
        images[nibble] = arena_.limbs(16 * limbs);
        tables.push_back({images[nibble], 4 * nibble});
    }
    for (const Tap& tap : taps) {
        for (int value = 0; value < 16; ++value) {
            if ((value >> (tap.from % 4) & 1) != 0)
                flip(images[tap.from / 4] + value * limbs, tap.to);
        }
    }
    return linear_[&node] = {KernelKind::table, arena_.keep_all<NibbleTable>(tables),
                             static_cast<int>(tables.size())};
}

const RingPlan* Plans::ring(const Divisor& divisor, int shift) {
    const int degree = divisor[0];
    const bool feeds_back = std::min(shift, 64) > degree - divisor[1];
    const RingPlan*& plan = rings_[{divisor, feeds_back}];
    if (plan != nullptr) return plan;
    const Bits tail = tail_of(divisor);
    const Limb reciprocal = feeds_back ? reciprocal_of(divisor, 64).words().front() : 0;
    return plan = arena_.keep(RingPlan{arena_.limbs_of(tail.words()), words_for(tail.width()),
                                       reciprocal, (degree - 1) % 64 + 1});
}

const CarrylessPlan* Plans::carryless(int a_limbs, int b_limbs, int from, int limbs) {
    const int gap = std::max(b_limbs, from / 64 + limbs - a_limbs);
    const int stride = a_limbs + 1 + gap;
    return arena_.keep(CarrylessPlan{a_limbs, b_limbs, from, arena_.limbs(gap + 16 * stride) + gap,
                                     stride, arena_.limbs(limbs + 2)});
}

const SlidingPlan* Plans::sliding(const Node& node, int a_width, int b_width, int slices) {
    const SlidingPlan*& stored = sliding_[&node];
    if (stored == nullptr) stored = plan_sliding(node, a_width, b_width, slices, arena_);
    return stored;
}

const NetworkPlan* Plans::network(const Node& node) {
    const NetworkPlan*& plan = networks_[&node];
    if (plan != nullptr) return plan;
    const Network& network = node.network();
    const Net first_gate = network.first_gate();
    std::vector<int> levels(first_gate);
    add_levels(network.gates, levels);
    const auto run_of = [&](Net net) {
        return std::pair(levels[net], GateKind{network.gates[net - first_gate].kind});
    };
    std::vector<Net> order(network.net_count());
    std::iota(order.begin(), order.end(), 0);
    std::vector<Net> renamed = order;
    std::ranges::stable_sort(order.begin() + first_gate, order.end(), {}, run_of);

    std::vector<NetworkPlan::Run> runs;
    std::vector<Net> inputs;
    for (Net net = first_gate; net < order.size(); ++net) {
        const Gate& gate = network.gates[order[net] - first_gate];
        renamed[order[net]] = net;
        if (runs.empty() || run_of(order[net]) != run_of(order[net - 1]))
            runs.push_back({gate.kind, 0});
        ++runs.back().gates;
        for (const Net input : std::span(gate.inputs).first(NetworkPlan::inputs_of(gate.kind)))
            inputs.push_back(renamed[input]);
    }
    std::vector<Net> outputs = network.outputs;
    for (Net& net : outputs) net = renamed[net];
    auto* const values =
        reinterpret_cast<std::uint8_t*>(arena_.limbs(order.size() / sizeof(Limb) + 1));
    values[high_net] = 1;
    return plan = arena_.keep(NetworkPlan{network.input_bits,
                                          {arena_.keep_all<NetworkPlan::Run>(runs), runs.size()},
                                          arena_.keep_all<Net>(inputs),
                                          {arena_.keep_all<Net>(outputs), outputs.size()},
                                          values});
}

}  // namespace gfsim::circuit::engine
