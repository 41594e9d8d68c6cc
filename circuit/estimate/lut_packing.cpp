// Mapping by priority cuts, after Mishchenko, Cho, Chatterjee and Brayton, "Combinational and
// sequential mapping with priority cuts". A cut is a set of nets that decides a gate's value, and
// so the inputs of a table that could compute it.

#include "circuit/estimate/lut_packing.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

#include "circuit/estimate/lut_balancing.hpp"

namespace gfsim::circuit {
namespace {

constexpr std::size_t kept_cuts = 4;
constexpr int area_passes = 2;
constexpr int any_level = std::numeric_limits<int>::max();

struct Cut {
    /// Ascending.
    std::array<Net, max_lut_inputs> nets{};
    int size = 0;
    int level = 0;
    /// The tables that it needs, each shared evenly among those that read it.
    float tables = 0;

    std::span<const Net> leaves() const { return std::span(nets).first(size); }
    bool covers(const Cut& other) const {
        return size >= other.size && std::ranges::includes(leaves(), other.leaves());
    }
};

/// False if there are more than `limit` nets.
bool unite(const Cut& a, const Cut& b, int limit, Cut& both) {
    both.size = 0;
    for (int i = 0, j = 0; i < a.size || j < b.size; ++both.size) {
        if (both.size == limit) return false;
        const Net x = i < a.size ? a.nets[i] : unused_net;
        const Net y = j < b.size ? b.nets[j] : unused_net;
        both.nets[both.size] = std::min(x, y);
        i += x <= y ? 1 : 0;
        j += y <= x ? 1 : 0;
    }
    return true;
}

/// The best few, in order, with room for the net itself.
struct Cuts {
    std::array<Cut, kept_cuts + 1> cuts;
    std::size_t size = 0;

    std::span<const Cut> all() const { return std::span(cuts).first(size); }
};

class Packer {
public:
    Packer(const LutLogic& logic, int lut_inputs)
        : logic_(logic),
          lut_inputs_(lut_inputs),
          nodes_(logic.first_gate + logic.gates.size()),
          chosen_(logic.gates.size()) {
        const std::vector<std::uint32_t> loads = logic.count_loads();
        for (Net net = 0; net < nodes_.size(); ++net) {
            nodes_[net].loads = loads[net];
            nodes_[net].readers = static_cast<float>(loads[net]);
        }
    }

    LutCount pack() {
        choose_cuts();
        for (const Net root : logic_.roots) levels_ = std::max(levels_, nodes_[root].level);
        const int io_levels = core_levels(logic_.first_flip_flop, logic_.roots) +
                              core_levels(logic_.first_gate, logic_.outputs);
        std::int64_t luts = cover();
        for_area_ = true;
        for (int pass = 0; pass < area_passes; ++pass) {
            choose_cuts();
            luts = std::min(luts, cover());
        }
        return {luts, levels_, io_levels};
    }

private:
    struct Node {
        std::uint32_t loads = 0;
        /// Gates that have yet to take its cuts in this pass, and where those are.
        std::uint32_t waiting = 0;
        std::uint32_t slot = 0;
        /// A running guess at how many tables will read it.
        float readers = 0;
        float shared_tables = 0;
        int level = 0;
        int latest_level = any_level;
    };

    const Gate& gate(Net net) const { return logic_.gates[net - logic_.first_gate]; }

    bool is_better(const Cut& a, const Cut& b) const {
        return for_area_
                   ? std::tie(a.tables, a.size, a.level) < std::tie(b.tables, b.size, b.level)
                   : std::tie(a.level, a.size, a.tables) < std::tie(b.level, b.size, b.tables);
    }

    void offer(Cut& cut, int latest_level, Cuts& best) const {
        cut.level = 1;
        cut.tables = 1;
        for (const Net leaf : cut.leaves()) {
            cut.level = std::max(cut.level, nodes_[leaf].level + 1);
            cut.tables += nodes_[leaf].shared_tables;
        }
        if (cut.level > latest_level) return;
        std::size_t place = best.size;
        while (place > 0 && is_better(cut, best.cuts[place - 1])) --place;
        if (place == kept_cuts) return;
        for (const Cut& other : best.all().first(place)) {
            if (cut.covers(other)) return;
        }
        best.size = std::min(best.size + 1, kept_cuts);
        for (std::size_t i = best.size - 1; i > place; --i) best.cuts[i] = best.cuts[i - 1];
        best.cuts[place] = cut;
    }

    /// `storage` holds the one cut of a net that no gate drives.
    std::span<const Cut> cuts_of(Net net, Cut& storage) const {
        if (net >= logic_.first_gate) return pool_[nodes_[net].slot].all();
        storage = {{net}, is_constant(net) ? 0 : 1};
        return {&storage, 1};
    }

    void find_cuts(Net net, Cuts& best) {
        const int latest_level = nodes_[net].latest_level;
        best.size = 0;
        // The last choice still meets its level, so there is always one that does.
        if (for_area_) offer(chosen_[net - logic_.first_gate], latest_level, best);
        const auto [a, b, c] = gate(net).inputs;
        std::array<Cut, 3> storage;
        Cut pair;
        Cut all;
        for (const Cut& first : cuts_of(a, storage[0])) {
            for (const Cut& second : cuts_of(b, storage[1])) {
                if (!unite(first, second, lut_inputs_, pair)) continue;
                if (is_constant(c)) {
                    offer(pair, latest_level, best);
                    continue;
                }
                for (const Cut& third : cuts_of(c, storage[2])) {
                    if (unite(pair, third, lut_inputs_, all)) offer(all, latest_level, best);
                }
            }
        }
    }

    void choose_cuts() {
        pool_.clear();
        std::vector<std::uint32_t> free_slots;
        for (Net net = logic_.first_gate; net < nodes_.size(); ++net) {
            Node& node = nodes_[net];
            if (node.loads == 0) continue;
            if (free_slots.empty()) {
                free_slots.push_back(pool_.size());
                pool_.emplace_back();
            }
            node.slot = free_slots.back();
            free_slots.pop_back();
            Cuts& best = pool_[node.slot];
            find_cuts(net, best);
            const Cut& choice = chosen_[net - logic_.first_gate] = best.cuts.front();
            node.level = choice.level;
            node.shared_tables = choice.tables / std::max(1.0F, node.readers);
            node.waiting = node.loads;
            best.cuts[best.size++] = {{net}, 1};
            for (const Net input : gate(net).inputs) {
                if (input >= logic_.first_gate && --nodes_[input].waiting == 0) {
                    free_slots.push_back(nodes_[input].slot);
                }
            }
        }
    }

    /// The most chosen tables that hold core gates, on a path to one of `ends` from a net between
    /// the first input and `end_of_sources`.
    int core_levels(Net end_of_sources, const std::vector<Net>& ends) const {
        constexpr int unreached = -1;
        std::vector<int> gates_before(nodes_.size(), unreached);
        std::vector<int> levels(nodes_.size());
        std::fill(gates_before.begin() + first_input_net, gates_before.begin() + end_of_sources, 0);
        for (Net net = logic_.first_gate; net < nodes_.size(); ++net) {
            int& own = gates_before[net];
            for (const Net input : gate(net).inputs) own = std::max(own, gates_before[input]);
            if (own == unreached) continue;
            own += gate(net).is_mask ? 0 : 1;
            int at_leaves = unreached;
            for (const Net leaf : chosen_[net - logic_.first_gate].leaves()) {
                at_leaves = std::max(at_leaves, gates_before[leaf]);
                levels[net] = std::max(levels[net], levels[leaf]);
            }
            levels[net] += own > at_leaves ? 1 : 0;
        }
        int most = 0;
        for (const Net net : ends) most = std::max(most, levels[net]);
        return most;
    }

    /// Counts the tables of the chosen cuts, and notes how late and how shared each one is.
    std::int64_t cover() {
        std::vector<std::uint32_t> readers(nodes_.size());
        for (Node& node : nodes_) node.latest_level = any_level;
        const auto read = [&](Net net, int latest_level) {
            ++readers[net];
            nodes_[net].latest_level = std::min(nodes_[net].latest_level, latest_level);
        };
        for (const Net root : logic_.roots) read(root, levels_);
        std::int64_t luts = 0;
        for (Net net = nodes_.size(); net-- > logic_.first_gate;) {
            Node& node = nodes_[net];
            node.readers = (node.readers + 2 * static_cast<float>(std::max(readers[net], 1U))) / 3;
            if (readers[net] == 0) continue;
            ++luts;
            for (const Net leaf : chosen_[net - logic_.first_gate].leaves()) {
                read(leaf, node.latest_level - 1);
            }
        }
        return luts;
    }

    const LutLogic& logic_;
    int lut_inputs_;
    std::vector<Node> nodes_;
    std::vector<Cut> chosen_;
    std::vector<Cuts> pool_;
    bool for_area_ = false;
    int levels_ = 0;
};

}  // namespace

LutCount pack_luts(const LoweredCircuit& lowered, int lut_inputs) {
    LutLogic logic(lowered);
    balance_selections(logic);
    LutCount count = Packer(logic, lut_inputs).pack();
    if (lowered.circuit().top().protocol.is_bare()) count.io_levels = count.levels;
    return count;
}

}  // namespace gfsim::circuit
