#include "circuit/passes/cuts.hpp"

#include <algorithm>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/range/iterator_range.hpp>
#include <limits>
#include <utility>

#include "base/integers.hpp"

namespace gfsim::circuit {
namespace {

class FlowGraph {
public:
    using Vertex = std::uint32_t;
    static constexpr Vertex source = 0;
    static constexpr Vertex sink = 1;
    static constexpr int uncuttable = std::numeric_limits<int>::max() / 2;

    Vertex add_vertex() { return vertex_count_++; }

    void add_edge(Vertex from, Vertex to, int capacity) {
        ends_.insert(ends_.end(), {{from, to}, {to, from}});
        arcs_.push_back({capacity, 0, arcs_.size() + 1});
        arcs_.push_back({0, 0, arcs_.size() - 1});
    }

    /// By vertex: it is on the source's side of a minimum cut.
    std::vector<bool> cut() const {
        using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc>;
        Graph graph(boost::edges_are_unsorted_multi_pass, ends_.begin(), ends_.end(), arcs_.begin(),
                    vertex_count_);
        // The graph has sorted the arcs, each of which knows where its reverse was before.
        std::vector<Graph::edge_descriptor> as_added(arcs_.size());
        std::vector<Graph::edge_descriptor> reverses(arcs_.size());
        for (const auto edge : boost::make_iterator_range(edges(graph)))
            as_added[graph[edge].reverse ^ 1] = edge;
        for (const auto edge : as_added) reverses[edge.idx] = as_added[graph[edge].reverse];

        std::vector<boost::default_color_type> colors(vertex_count_);
        const auto index = get(boost::vertex_index, graph);
        boykov_kolmogorov_max_flow(
            graph, get(&Arc::capacity, graph), get(&Arc::residual, graph),
            boost::make_iterator_property_map(reverses.begin(), get(boost::edge_index, graph)),
            boost::make_iterator_property_map(colors.begin(), index), index, source, sink);
        std::vector<bool> is_before;
        is_before.reserve(colors.size());
        for (const auto color : colors) is_before.push_back(color == boost::black_color);
        return is_before;
    }

private:
    struct Arc {
        int capacity;
        int residual;
        std::size_t reverse;
    };

    Vertex vertex_count_ = 2;
    std::vector<std::pair<Vertex, Vertex>> ends_;
    std::vector<Arc> arcs_;
};

class Cutter {
public:
    Cutter(const Network& network, int stages, int levels_after)
        : network_(network), stages_(network.net_count()), readers_(network.net_count()) {
        std::vector<int> levels(network.first_gate());
        add_levels(network.gates, levels);
        const int depth = std::ranges::max(levels);
        // At most, they have the last stage to themselves.
        levels_after_ = std::min(levels_after, ceil_div(depth, stages - 1));
        stage_levels_ = ceil_div(depth + levels_after_, stages);
        for (Net net = network.first_gate(); net < stages_.size(); ++net) {
            for (const Net input : inputs(net)) {
                if (!is_constant(input)) readers_[input].push_back(net);
            }
        }
        // One more net, in a stage after all others, reads the outputs.
        for (const Net net : network.outputs) readers_[net].push_back(stages_.size());
        stages_.push_back(stages);
    }

    /// Shares out the gates of the stages `cut` - 1 and `cut` anew. The second may be so many
    /// stages deep. Returns whether any gate moved.
    bool place(int cut, int stages_after) {
        FlowGraph graph;
        const std::vector<FlowGraph::Vertex> vertices = add_vertices(cut, stages_after, graph);
        for (Net net = first_input_net; net < readers_.size(); ++net)
            add_crossing(net, vertices, graph);
        const std::vector<bool> is_before = graph.cut();
        bool has_moved = false;
        for (Net net = network_.first_gate(); net < readers_.size(); ++net) {
            if (!is_beside(net, cut)) continue;
            const int stage = is_before[vertices[net]] ? cut - 1 : cut;
            has_moved = std::exchange(stages_[net], stage) != stage || has_moved;
        }
        return has_moved;
    }

    std::vector<int> take_stages() {
        stages_.pop_back();
        return std::move(stages_);
    }

private:
    const std::array<Net, 3>& inputs(Net net) const {
        return network_.gates[net - network_.first_gate()].inputs;
    }
    bool is_beside(Net net, int cut) const {
        return net >= network_.first_gate() && (stages_[net] == cut - 1 || stages_[net] == cut);
    }

    /// A net that can only be on one side is the source or the sink itself.
    std::vector<FlowGraph::Vertex> add_vertices(int cut, int stages_after, FlowGraph& graph) const {
        std::vector<int> depths(stages_.size());
        std::vector<int> heights(stages_.size());
        if (cut + stages_after == stages_.back()) heights.back() = levels_after_;
        for (Net net = network_.first_gate(); net < readers_.size(); ++net) {
            const auto [a, b, c] = inputs(net);
            if (is_beside(net, cut)) depths[net] = 1 + std::max({depths[a], depths[b], depths[c]});
        }
        for (Net net = readers_.size(); net-- > network_.first_gate();) {
            if (!is_beside(net, cut)) continue;
            for (const Net reader : readers_[net])
                heights[net] = std::max(heights[net], heights[reader]);
            ++heights[net];
        }
        std::vector<FlowGraph::Vertex> vertices;
        for (Net net = 0; net < stages_.size(); ++net) {
            const bool is_late = stages_[net] > cut || depths[net] > stage_levels_;
            const bool is_early =
                !is_beside(net, cut) || heights[net] > stages_after * stage_levels_;
            vertices.push_back(is_late    ? FlowGraph::sink
                               : is_early ? FlowGraph::source
                                          : graph.add_vertex());
        }
        return vertices;
    }

    /// A net costs one flip-flop if any of its readers is after the cut, and comes before them all.
    void add_crossing(Net net, const std::vector<FlowGraph::Vertex>& vertices,
                      FlowGraph& graph) const {
        const FlowGraph::Vertex own = vertices[net];
        if (own == FlowGraph::sink) return;
        std::vector<FlowGraph::Vertex> movable;
        bool is_read_late = false;
        for (const Net reader : readers_[net]) {
            is_read_late = is_read_late || vertices[reader] == FlowGraph::sink;
            if (vertices[reader] > FlowGraph::sink) movable.push_back(vertices[reader]);
        }
        if (own != FlowGraph::source) {
            for (const FlowGraph::Vertex reader : movable)
                graph.add_edge(reader, own, FlowGraph::uncuttable);
            if (is_read_late) graph.add_edge(own, FlowGraph::sink, 1);
        }
        if (is_read_late || movable.empty()) return;
        const FlowGraph::Vertex fork = graph.add_vertex();
        graph.add_edge(own, fork, 1);
        for (const FlowGraph::Vertex reader : movable)
            graph.add_edge(fork, reader, FlowGraph::uncuttable);
    }

    const Network& network_;
    std::vector<int> stages_;
    std::vector<std::vector<Net>> readers_;
    int stage_levels_ = 0;
    int levels_after_ = 0;
};

}  // namespace

std::vector<int> assign_stages(const Network& network, int stages, int levels_after) {
    Cutter cutter(network, stages, levels_after);
    for (int cut = 1; cut < stages; ++cut) cutter.place(cut, stages - cut);
    constexpr int max_sweeps = 3;
    bool has_moved = stages > 2;
    for (int sweep = 0; sweep < max_sweeps && has_moved; ++sweep) {
        has_moved = false;
        for (int cut = stages - 1; cut >= 1; --cut) has_moved = cutter.place(cut, 1) || has_moved;
    }
    return cutter.take_stages();
}

}  // namespace gfsim::circuit
