#include "circuit/engine/sliding_plan.hpp"

#include "base/integers.hpp"

namespace gfsim::circuit::engine {
namespace {

using Offsets = std::vector<std::uint32_t>;

/// A longer tree is summed once and stored, since every row would be filled up to its length, and
/// any number of products may read it.
constexpr std::size_t max_taps_in_row = 32;

// Behind the eight copies lies the room of a ninth, which stays zero. Each is whole pairs of limbs.
// Stored trees follow, and like the windows they move by a byte for each eight slices.
Windows make_windows(int width, int slices, std::size_t stored_trees, Arena& arena) {
    const int limbs_per_copy = 2 * ceil_div(words_for(width + slices), 2);
    const std::size_t room = stored_trees > 0 ? stored_trees + words_for(slices) : 0;
    return {width, limbs_per_copy, arena.limbs(9 * limbs_per_copy + 1 + room)};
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

bool is_stored(const std::vector<int>& tree) {
    return tree.size() > max_taps_in_row;
}

/// Returns the offsets by which a row reads each tree.
std::vector<Offsets> plan_trees(const SlidingForm& form, SlidingPlan& plan, Arena& arena) {
    std::vector<Offsets> trees;
    Offsets stored;
    for (const std::vector<int>& tree : form.trees) {
        Offsets& offsets = trees.emplace_back();
        for (const int tap : tree) offsets.push_back(window_offset(plan.b, tap));
        if (!is_stored(tree)) continue;
        const std::uint32_t place =
            (9 * plan.b.limbs_per_copy + 1 + plan.stored_tree_count++) * sizeof(Limb);
        stored.insert(stored.end(), {place, static_cast<std::uint32_t>(tree.size())});
        stored.insert(stored.end(), offsets.begin(), offsets.end());
        offsets = {place};
    }
    plan.stored_trees = arena.keep_all<std::uint32_t>(stored);
    return trees;
}

void plan_rows(const SlidingForm& form, SlidingPlan& plan, Arena& arena) {
    const std::vector<Offsets> trees = plan_trees(form, plan, arena);
    for (const Offsets& tree : trees) {
        plan.taps_per_tree = std::max(plan.taps_per_tree, static_cast<int>(tree.size()));
    }
    plan.taps_per_tree += plan.taps_per_tree % 2;
    const bool mirrored = plan.shape == SlidingPlan::Shape::mirrored;
    const int products = static_cast<int>(form.products.size());
    const int rows = mirrored ? products / 2 + 1 : products;
    plan.row_groups = ceil_div(rows, 8);
    Offsets offsets;
    const auto add_factor = [&](int k, bool exists) {
        const int bit = exists ? form.products[k].a_bit : plan.a.width;
        if (!form.a_slides) return offsets.push_back(bit * sizeof(Limb));
        offsets.push_back(exists ? window_offset(plan.a, bit) : offset_of_zeros(plan.a));
    };
    for (int k = 0; k < 8 * plan.row_groups; ++k) {
        const std::size_t end_of_taps = offsets.size() + plan.taps_per_tree;
        if (k < rows) {
            const Offsets& tree = trees[form.products[k].tree];
            offsets.insert(offsets.end(), tree.begin(), tree.end());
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
    plan.a = form.a_slides ? make_windows(a_width, slices, 0, arena)
                           : Windows{a_width, 0, arena.limbs(a_width + 1)};
    plan.b = make_windows(b_width, slices, std::ranges::count_if(form.trees, is_stored), arena);
    plan_rows(form, plan, arena);
    plan.stream_limbs = words_for(node.width + slices) + 1;
    // Kernels read and write zeros to either side.
    plan.stream = arena.limbs(plan.stream_limbs + words_for(node.width) + 5) + 1;
    return arena.keep(plan);
}

}  // namespace gfsim::circuit::engine
