#include "circuit/estimate/cancellation.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <unordered_map>

#include "base/integers.hpp"
#include "circuit/gates/merge.hpp"

namespace gfsim::circuit {
namespace {

/// The defaults of ABC's &nf.
constexpr std::size_t max_terms = 6;
constexpr std::size_t max_forms = 16;

/// A way to write a net as a sum of others, ascending.
using Form = boost::container::static_vector<Net, 2 * max_terms>;

/// By gate: it is part of a division, or lies deeper in sums than any tree or recursion would.
std::vector<bool> find_chains(const Variant& variant) {
    const std::vector<Gate>& gates = variant.netlist.gates;
    const int deepest_tree = 2 * ceil_log2(gates.size() + 1);
    std::vector<int> sums_before(variant.pins.first_gate() + gates.size());
    std::vector<bool> is_chain(gates.size());
    bool is_deep = false;
    for (std::size_t i = 0; i < gates.size(); ++i) {
        if (gates[i].kind != GateKind::xor2) continue;
        const int depth =
            1 + std::max(sums_before[gates[i].inputs[0]], sums_before[gates[i].inputs[1]]);
        sums_before[variant.pins.first_gate() + i] = depth;
        is_deep = is_deep || depth > deepest_tree;
        is_chain[i] = variant.block->nodes[gates[i].node].op == Op::remainder;
    }
    for (std::size_t i = 0; i < gates.size() && is_deep; ++i) {
        const Op op = variant.block->nodes[gates[i].node].op;
        is_chain[i] =
            is_chain[i] || (gates[i].kind == GateKind::xor2 && (op == Op::linear || op == Op::sum));
    }
    return is_chain;
}

class Canceller {
public:
    explicit Canceller(const Variant& variant) : variant_(variant) {}

    std::optional<Variant> run() {
        const std::vector<bool> is_chain = find_chains(variant_);
        const Net first_gate = variant_.pins.first_gate();
        std::vector<std::pair<std::size_t, Form>> changes;
        for (std::size_t i = 0; i < is_chain.size(); ++i) {
            if (!is_chain[i]) continue;
            const Gate& gate = variant_.netlist.gates[i];
            const Form best = add_sum(first_gate + i, gate.inputs[0], gate.inputs[1]);
            if (!std::ranges::equal(best, std::span(gate.inputs).first(2)))
                changes.emplace_back(i, best);
        }
        if (changes.empty()) return std::nullopt;
        return rebuilt(changes);
    }

private:
    struct Sum {
        int level = 0;
        /// The first is the net itself, or the one net that it equals.
        std::vector<Form> forms;
    };

    const Sum& sum_at(Net net) {
        const auto [entry, is_new] = sums_.try_emplace(net);
        if (is_new) entry->second.forms = {{net}};
        return entry->second;
    }

    /// Gives the earliest form that one gate, or none, can build.
    Form add_sum(Net net, Net a, Net b) {
        std::vector<std::pair<std::pair<std::size_t, int>, Form>> ranked;
        for (const Form& left : sum_at(a).forms) {
            for (const Form& right : sum_at(b).forms) {
                Form form;
                std::ranges::set_symmetric_difference(left, right, std::back_inserter(form));
                if (left.size() + right.size() + form.size() > 2 * max_terms) continue;
                int level = 0;
                for (const Net term : form) level = std::max(level, sum_at(term).level);
                ranked.push_back({{form.size(), level}, form});
            }
        }
        std::ranges::sort(ranked);
        ranked.erase(std::ranges::unique(ranked).begin(), ranked.end());
        const auto& [rank, best] = ranked.front();
        Sum& sum = sums_[net];
        sum.level = rank.second + (best.size() == 2 ? 1 : 0);
        if (best.size() == 2) sum.forms.push_back({net});
        for (std::size_t i = 0; i < std::min(ranked.size(), max_forms); ++i)
            sum.forms.push_back(ranked[i].second);
        return best;
    }

    Variant rebuilt(const std::vector<std::pair<std::size_t, Form>>& changes) const {
        Netlist netlist = variant_.netlist;
        const Net first_gate = variant_.pins.first_gate();
        std::vector<Net> renamed(first_gate + netlist.gates.size());
        std::iota(renamed.begin(), renamed.end(), 0);
        for (const auto& [gate, form] : changes) {
            if (form.size() == 2) {
                netlist.gates[gate].inputs = {form[0], form[1], low_net};
            } else {
                renamed[first_gate + gate] = form.empty() ? low_net : form[0];
            }
        }
        for (Gate& gate : netlist.gates) {
            for (Net& input : gate.inputs) input = renamed[input];
        }
        std::string used_sinks;
        for (Net& sink : netlist.sinks) {
            used_sinks.push_back(sink == unused_net ? 0 : 1);
            if (sink != unused_net) sink = renamed[sink];
        }
        // Mapping comes after merging, and does not see that two of its results are the same.
        Variant result = make_variant(*variant_.block, netlist, used_sinks, Twins::kept);
        result.described = variant_.described;
        result.instances = variant_.instances;
        return result;
    }

    const Variant& variant_;
    std::unordered_map<Net, Sum> sums_;
};

}  // namespace

std::optional<LoweredCircuit> with_terms_cancelled(const LoweredCircuit& lowered) {
    std::optional<LoweredCircuit> result;
    for (std::size_t i = 0; i < lowered.variants().size(); ++i) {
        std::optional<Variant> variant = Canceller(lowered.variants()[i]).run();
        if (!variant) continue;
        if (!result) result.emplace(lowered);
        result->replace_variant(i, std::move(*variant));
    }
    return result;
}

}  // namespace gfsim::circuit
