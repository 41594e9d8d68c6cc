#include "circuit/passes/chains.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/integers.hpp"
#include "circuit/builder.hpp"
#include "circuit/gates/lower_block.hpp"
#include "circuit/ordering.hpp"

namespace gfsim::circuit {
namespace {

constexpr NodeId no_root = ~NodeId{0};
/// A matrix takes many more gates than a division, which must be worth this many levels.
constexpr int least_gain_levels = 3;
/// A larger region is left as it is.
constexpr std::int64_t max_matrix_bits = std::int64_t{1} << 32;

/// The nodes that are linear in one word, their root, and in nothing else. A named signal ends a
/// region and begins another: a matrix across it would undo a structure such as Karatsuba's.
class Regions {
public:
    explicit Regions(const Block& block)
        : block_(block),
          lowered_(block),
          roots_(block.nodes.size(), no_root),
          divides_(block.nodes.size()) {
        for (NodeId id = 0; id < roots_.size(); ++id) find_root(id);
        for (std::size_t i = 0; i < lowered_.netlist.gates.size(); ++i) {
            const Gate& gate = lowered_.netlist.gates[i];
            if (!gate.is_update && roots_[gate.node] != no_root)
                gates_[roots_[gate.node]].push_back(lowered_.pins.first_gate() + i);
        }
    }

    NodeId root(NodeId node) const { return roots_[node]; }

    /// The node's matrix, if its chain is too long.
    std::optional<LinearMap> better_matrix(NodeId node) {
        const NodeId from = roots_[node];
        if (from == no_root || !(divides_[node] || block_.names.contains(from)))
            return std::nullopt;
        const int balanced_levels = ceil_log2(block_.width(from)) + 1;
        const int levels = chain_levels(node);
        if (levels <= (divides_[node] ? least_gain_levels : balanced_levels) ||
            std::ssize(gates_[from]) * block_.width(from) > max_matrix_bits) {
            return std::nullopt;
        }
        LinearMap map = matrix(node);
        const int matrix_levels =
            ceil_log2(std::ranges::max(map.rows, {}, &std::vector<int>::size).size());
        const int worthwhile = levels > balanced_levels ? 1 : least_gain_levels;
        return levels - matrix_levels >= worthwhile ? std::optional(std::move(map)) : std::nullopt;
    }

private:
    void find_root(NodeId id) {
        const Node& node = block_.nodes[id];
        if (node.op != Op::wiring && node.op != Op::sum && node.op != Op::linear &&
            node.op != Op::remainder)
            return;
        divides_[id] = node.op == Op::remainder;
        NodeId common = no_root;
        for (const NodeId operand : node.operands) {
            if (block_.nodes[operand].op == Op::constant) {
                if (!block_.nodes[operand].bits().is_zero()) return;
                continue;
            }
            const bool begins_region = roots_[operand] == no_root || block_.names.contains(operand);
            const NodeId own = begins_region ? operand : roots_[operand];
            if (common != no_root && own != common) return;
            common = own;
            divides_[id] = divides_[id] || (!begins_region && divides_[operand]);
        }
        roots_[id] = common;
    }

    const Gate& gate(Net net) const {
        return lowered_.netlist.gates[net - lowered_.pins.first_gate()];
    }

    int chain_levels(NodeId node) {
        const auto [known, is_new] = levels_.try_emplace(roots_[node]);
        std::unordered_map<Net, int>& levels = known->second;
        for (const Net net : is_new ? std::span(gates_[roots_[node]]) : std::span<Net>()) {
            const int level =
                1 + std::max(levels[gate(net).inputs[0]], levels[gate(net).inputs[1]]);
            levels[net] = level;
        }
        int most = 0;
        for (const Net net : lowered_.nets(node)) most = std::max(most, levels[net]);
        return most;
    }

    LinearMap matrix(NodeId node) {
        const std::span<const Net> sources = lowered_.nets(roots_[node]);
        const auto width = static_cast<int>(sources.size());
        const auto [known, is_new] = rows_.try_emplace(roots_[node]);
        std::unordered_map<Net, Bits>& rows = known->second;
        if (is_new) {
            rows.emplace(low_net, Bits(width));
            for (int bit = 0; bit < width; ++bit) {
                if (rows.emplace(sources[bit], Bits(width)).second) rows[sources[bit]].set(bit);
            }
            // An inverter is the sum with a bit of the root that is constant.
            for (const Net net : gates_[roots_[node]]) {
                const Net other =
                    gate(net).kind == GateKind::inverter ? high_net : gate(net).inputs[1];
                rows.emplace(net, rows.at(gate(net).inputs[0]) ^ rows.at(other));
            }
        }
        LinearMap map;
        for (const Net net : lowered_.nets(node)) {
            std::vector<int>& taps = map.rows.emplace_back();
            const Bits& row = rows.at(net);
            for (int bit = 0; bit < width; ++bit) {
                if (row[bit]) taps.push_back(bit);
            }
        }
        return map;
    }

    const Block& block_;
    LoweredBlock lowered_;
    std::vector<NodeId> roots_;
    std::vector<bool> divides_;
    /// By root: its gates; and by net, their levels and their rows of the matrix.
    std::map<NodeId, std::vector<Net>> gates_;
    std::map<NodeId, std::unordered_map<Net, int>> levels_;
    std::map<NodeId, std::unordered_map<Net, Bits>> rows_;
};

NodeId append(Block& block, Node node, int section) {
    node.section = section;
    block.nodes.push_back(std::move(node));
    return static_cast<NodeId>(block.nodes.size() - 1);
}

bool shifts(const Block& block, NodeId node, const Divisor& divisor, int shift) {
    const Node& step = block.nodes[node];
    return step.op == Op::remainder && step.amount == shift && step.divisor() == divisor &&
           block.width(step.operands.front()) == step.width;
}

/// Whether each row of the dot product is the one before, times X.
bool has_shifted_rows(const Block& block, const Node& dot) {
    const std::span<const NodeId> rows = std::span(dot.operands).subspan(2);
    if (rows.size() < 2 || block.nodes[rows[1]].op != Op::remainder) return false;
    return std::ranges::adjacent_find(rows, [&](NodeId before, NodeId row) {
               return !shifts(block, row, block.nodes[rows[1]].divisor(), 1) ||
                      block.nodes[row].operands.front() != before;
           }) == rows.end();
}

/// Σ d_j·(X^j·B mod f) + R becomes (D·B mod f) + R, which needs one matrix and not one for each
/// row. An R that is itself shifted by the digit's width joins the product.
void reduce_once(Block& block, NodeId id) {
    const Node dot = block.nodes[id];
    const Divisor divisor = block.nodes[dot.operands[3]].divisor();
    const int count = block.width(dot.operands[0]);
    const NodeId addend = dot.operands[1];
    const bool joins = shifts(block, addend, divisor, count);
    const int width = dot.width + count;
    const Node early = joins ? Node{Op::wiring, width, block.nodes[addend].operands, 0,
                                    std::vector{Segment{0, 0, count, dot.width}}}
                             : Node{Op::constant, width, {}, 0, Bits(width)};
    const NodeId product =
        append(block,
               {Op::carryless,
                width,
                {dot.operands[2], dot.operands[0], append(block, early, dot.section)}},
               dot.section);
    const NodeId reduced =
        append(block, {Op::remainder, dot.width, {product}, 0, divisor}, dot.section);
    block.nodes[id] = {Op::sum, dot.width, {reduced}, 0, {}, dot.section};
    if (!joins) block.nodes[id].operands.push_back(addend);
}

/// By node: something outside its region reads it.
std::vector<bool> find_exits(const Block& block, const Regions& regions) {
    std::vector<bool> is_exit(block.nodes.size());
    for (const NodeId node : block.sinks()) is_exit[node] = true;
    for (NodeId id = 0; id < block.nodes.size(); ++id) {
        for (const NodeId operand : block.nodes[id].operands) {
            if (regions.root(operand) != regions.root(id)) is_exit[operand] = true;
        }
    }
    return is_exit;
}

Block with_one_reduction(const Block& block) {
    Block result = block;
    Regions regions(block);
    for (NodeId id = 0; id < block.nodes.size(); ++id) {
        const Node& node = block.nodes[id];
        if (node.op == Op::dot && has_shifted_rows(block, node) &&
            regions.better_matrix(node.operands.back())) {
            reduce_once(result, id);
        }
    }
    return with_ordered_nodes(std::move(result));
}

}  // namespace

Block without_long_chains(Block block) {
    block = with_one_reduction(block);
    Block result = block;
    Regions regions(block);
    const std::vector<bool> is_exit = find_exits(block, regions);
    for (NodeId id = 0; id < block.nodes.size(); ++id) {
        std::optional<LinearMap> map = is_exit[id] ? regions.better_matrix(id) : std::nullopt;
        if (!map) continue;
        std::int64_t gates = 0;
        for (const std::vector<int>& row : map->rows) gates += std::ssize(row);
        if (result.gate_bound + gates > max_gates) break;
        result.gate_bound += gates;
        result.nodes[id] = {Op::linear,
                            block.width(id),
                            {regions.root(id)},
                            0,
                            std::make_shared<const LinearMap>(std::move(*map)),
                            block.nodes[id].section};
    }
    return with_ordered_nodes(std::move(result));
}

}  // namespace gfsim::circuit
