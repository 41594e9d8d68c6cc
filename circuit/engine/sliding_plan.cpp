#include "circuit/engine/sliding_plan.hpp"

#include "base/integers.hpp"

namespace gfsim::circuit::engine {
namespace {

// Behind the eight copies lies the room of a ninth, which stays zero. Each is whole pairs of limbs.
Windows make_windows(int width, int slices, Arena& arena) {
    const int limbs_per_copy = 2 * ceil_div(words_for(width + slices), 2);
    return {width, limbs_per_copy, arena.limbs(9 * limbs_per_copy + 1)};
}

std::uint32_t window_offset(const Windows& windows, int bit) {
    return (bit % 8) * windows.limbs_per_copy * sizeof(Limb) + bit / 8;
}

std::uint32_t offset_of_zeros(const Windows& windows) {
    return 8 * sizeof(Limb) * windows.limbs_per_copy;
}

SlidingPlan::Shape shape_of(const SlidingForm& form) {
    if (form.output == SlidingForm::Output::per_slice) return SlidingPlan::Shape::per_slice;
    const auto same_tree = [](const auto& x, const auto& y) { return x.tree == y.tree; };
    return std::equal(form.products.begin() + 1, form.products.end(), form.products.rbegin(),
                      same_tree)
               ? SlidingPlan::Shape::mirrored
               : SlidingPlan::Shape::diagonal;
}

void plan_rows(const SlidingForm& form, SlidingPlan& plan, Arena& arena) {
    for (const std::vector<int>& tree : form.trees) {
        plan.taps_per_tree = std::max(plan.taps_per_tree, static_cast<int>(tree.size()));
    }
    plan.taps_per_tree += plan.taps_per_tree % 2;
    const bool mirrored = plan.shape == SlidingPlan::Shape::mirrored;
    const int products = static_cast<int>(form.products.size());
    const int rows = mirrored ? products / 2 + 1 : products;
    plan.row_groups = ceil_div(rows, 8);
    std::vector<std::uint32_t> offsets;
    const auto add_factor = [&](int k, bool exists) {
        const int bit = exists ? form.products[k].a_bit : plan.a.width;
        if (!form.a_slides) return offsets.push_back(bit * sizeof(Limb));
        offsets.push_back(exists ? window_offset(plan.a, bit) : offset_of_zeros(plan.a));
    };
    for (int k = 0; k < 8 * plan.row_groups; ++k) {
        const std::size_t end_of_taps = offsets.size() + plan.taps_per_tree;
        if (k < rows) {
            for (const int tap : form.trees[form.products[k].tree]) {
                offsets.push_back(window_offset(plan.b, tap));
            }
        }
        offsets.resize(end_of_taps, offset_of_zeros(plan.b));
        add_factor(k, k < rows);
        if (mirrored) add_factor(products - k, k > 0 && products - k >= rows);
    }
    plan.rows = arena.keep_all<std::uint32_t>(offsets);
}

}  // namespace

const SlidingPlan* plan_sliding(const Node& node, int a_width, int b_width, int slices,
                                Arena& arena) {
    const SlidingForm& form = node.form();
    const SlidingPlan::Shape shape = shape_of(form);
    SlidingPlan plan{shape, slices, shape == SlidingPlan::Shape::per_slice ? 64 : 48, node.width,
                     form.a_slides};
    plan.a = form.a_slides ? make_windows(a_width, slices, arena)
                           : Windows{a_width, 0, arena.limbs(a_width + 1)};
    plan.b = make_windows(b_width, slices, arena);
    plan_rows(form, plan, arena);
    plan.stream_limbs = words_for(node.width + slices) + 1;
    // Kernels read and write zeros to either side.
    plan.stream = arena.limbs(plan.stream_limbs + words_for(node.width) + 5) + 1;
    return arena.keep(plan);
}

}  // namespace gfsim::circuit::engine
