#include "circuit/engine/sliding_plan.hpp"

#include "base/integers.hpp"

namespace gfsim::circuit::engine {
namespace {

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
    return arena.keep(plan);
}

}  // namespace gfsim::circuit::engine
