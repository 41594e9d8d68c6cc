#include "circuit/engine/sliding_plan.hpp"

#include "base/integers.hpp"

namespace gfsim::circuit::engine {
namespace {

constexpr int row_signals = 16;
constexpr int chunk_bits = 8 * row_signals;
constexpr std::uint8_t no_pick = 0x80;

// Behind the eight copies lies the room of a ninth, which stays zero.
Windows make_windows(int width, int slices, Arena& arena) {
    const int limbs_per_copy = words_for(width + slices) + 1;
    return {width, limbs_per_copy, arena.limbs(9 * limbs_per_copy + 1)};
}

std::uint32_t window_offset(const Windows& windows, int bit) {
    return (bit % 8) * windows.limbs_per_copy * sizeof(Limb) + bit / 8;
}

void plan_trees(const SlidingForm& form, SlidingPlan& plan, Arena& arena) {
    plan.tree_count = static_cast<int>(form.trees.size());
    for (const std::vector<int>& tree : form.trees) {
        plan.taps_per_tree = std::max(plan.taps_per_tree, static_cast<int>(tree.size()));
    }
    const std::uint32_t zero_offset = 8 * sizeof(Limb) * plan.b.limbs_per_copy;
    std::vector<std::uint32_t> offsets;
    for (const std::vector<int>& tree : form.trees) {
        for (const int tap : tree) offsets.push_back(window_offset(plan.b, tap));
        offsets.insert(offsets.end(), plan.taps_per_tree - tree.size(), zero_offset);
    }
    plan.tap_offsets = arena.keep_all<std::uint32_t>(offsets);
    plan.trees = arena.limbs(plan.tree_count + 1);
}

void plan_products(const SlidingForm& form, SlidingPlan& plan, Arena& arena) {
    std::vector<SlidingPlan::Product> products;
    for (const auto& [a_bit, tree] : form.products) {
        const std::uint32_t a_offset = form.a_slides ? window_offset(plan.a, a_bit) : 8 * a_bit;
        products.push_back({a_offset, static_cast<std::uint32_t>(tree)});
    }
    plan.product_groups = ceil_div(static_cast<int>(products.size()), 8);
    products.resize(8 * plan.product_groups, {0, static_cast<std::uint32_t>(plan.tree_count)});
    plan.products = arena.keep_all<SlidingPlan::Product>(products);
}

/// Where an operand's bit or a product is, counting signals row by row.
int position_of(int bit) {
    return bit / chunk_bits * chunk_bits + bit % 8 * row_signals + bit % chunk_bits / 8;
}

/// Writes the sums of a ShufflePlan.
struct Network {
    void begin_sum() { counts.push_back(0); }

    /// Adds the signal at `source` to signal `lane` of the present sum.
    void pick(int lane, int source) {
        const std::uint32_t offset = source / row_signals * sizeof(Row);
        auto shuffle =
            std::find_if(shuffles.end() - counts.back(), shuffles.end(), [&](const Shuffle& other) {
                return other.row_offset_bytes == offset && other.picks[lane] == no_pick;
            });
        if (shuffle == shuffles.end()) {
            shuffle = shuffles.insert(shuffle, {{}, offset});
            std::ranges::fill(shuffle->picks, no_pick);
            ++counts.back();
        }
        shuffle->picks[lane] = source % row_signals;
    }

    std::vector<std::uint32_t> counts;
    std::vector<Shuffle> shuffles;
};

/// Null where the plain kernel is faster: its passes take more slices.
const ShufflePlan* plan_shuffles(const SlidingForm& form, const SlidingPlan& plain, Arena& arena) {
    ShufflePlan plan{ceil_div(plain.a.width, chunk_bits), ceil_div(plain.b.width, chunk_bits), 0,
                     ceil_div(plain.width, chunk_bits)};
    std::vector<const SlidingForm::Product*> products(plan.product_chunks * chunk_bits);
    for (int k = 0; k < plain.width; ++k) products[position_of(k)] = &form.products[k];

    // Trees lie in the order in which the products ask for them, so those need few shuffles.
    Network network;
    const int first_b = plan.a_chunks * chunk_bits;
    const int first_tree = first_b + plan.b_chunks * chunk_bits;
    std::vector<int> tree_positions(form.trees.size(), -1);
    int placed = 0;
    for (const SlidingForm::Product* product : products) {
        if (product == nullptr || tree_positions[product->tree] >= 0) continue;
        if (placed % row_signals == 0) network.begin_sum();
        for (const int tap : form.trees[product->tree]) {
            network.pick(placed % row_signals, first_b + position_of(tap));
        }
        tree_positions[product->tree] = first_tree + placed++;
    }
    plan.tree_rows = static_cast<int>(network.counts.size());
    for (auto row = products.begin(); row != products.end(); row += row_signals) {
        for (const bool of_trees : {true, false}) {
            network.begin_sum();
            for (int lane = 0; lane < row_signals && row[lane] != nullptr; ++lane) {
                network.pick(lane, of_trees ? tree_positions[row[lane]->tree]
                                            : position_of(row[lane]->a_bit));
            }
        }
    }

    const std::size_t shuffle_steps = network.shuffles.size() + 2 * network.counts.size();
    const std::size_t plain_steps = plain.tree_count * plain.taps_per_tree + 2 * plain.width;
    if (shuffle_steps * ceil_div(plain.slices, 16) >
        plain_steps * ceil_div(plain.slices, plain.slices_per_pass)) {
        return nullptr;
    }
    plan.rows =
        arena.keep_all<Row>(std::vector<Row>(first_tree / row_signals + plan.tree_rows + 1));
    plan.counts = arena.keep_all<std::uint32_t>(network.counts);
    plan.shuffles = arena.keep_all<Shuffle>(network.shuffles);
    return arena.keep(plan);
}

}  // namespace

const SlidingPlan* plan_sliding(const Node& node, int a_width, int b_width, int slices,
                                Arena& arena) {
    const SlidingForm& form = node.form();
    const bool diagonal = form.output == SlidingForm::Output::diagonal;
    SlidingPlan plan{slices, diagonal ? 56 : 64, node.width, diagonal, form.a_slides};
    plan.a = form.a_slides ? make_windows(a_width, slices, arena)
                           : Windows{a_width, 0, arena.limbs(a_width)};
    plan.b = make_windows(b_width, slices, arena);
    plan_trees(form, plan, arena);
    plan_products(form, plan, arena);
    plan.stream_limbs = words_for(node.width + slices) + 1;
    // Kernels read and write zeros past the end.
    plan.stream = arena.limbs(plan.stream_limbs + words_for(node.width) + 4);
    if (diagonal && form.a_slides) plan.shuffles = plan_shuffles(form, plan, arena);
    return arena.keep(plan);
}

}  // namespace gfsim::circuit::engine
