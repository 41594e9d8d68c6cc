#include "circuit/engine/convolution.hpp"

#include <algorithm>

#include "base/integers.hpp"

namespace gfsim::circuit::engine {
namespace {

/// For each bit of `a`, the taps that it multiplies.
using TapsByBit = std::vector<std::vector<int>>;

/// Removes tap first + direction·i of each bit i, if all have it.
bool take_line(TapsByBit& taps, int first, int direction, int b_width) {
    const auto find = [&](int i) {
        return std::ranges::find(taps[i], wrap(first + direction * i, b_width));
    };
    for (int i = 0; i < taps.size(); ++i) {
        if (find(i) == taps[i].end()) return false;
    }
    for (int i = 0; i < taps.size(); ++i) taps[i].erase(find(i));
    return true;
}

std::vector<Segment> cyclic_stretch(int from, int length, int width) {
    std::vector<Segment> segments;
    for (int to = 0; to < length; to += segments.back().width) {
        const int first = wrap(from + to, width);
        segments.push_back({0, first, to, std::min(width - first, length - to)});
    }
    return segments;
}

}  // namespace

std::vector<Convolution> find_convolutions(const SlidingForm& form, int a_width, int b_width,
                                           int slices) {
    if (form.a_slides || form.output != SlidingForm::Output::per_slice) return {};
    TapsByBit taps(a_width);
    for (const auto& [a_bit, tree] : form.products) {
        taps[a_bit].insert(taps[a_bit].end(), form.trees[tree].begin(), form.trees[tree].end());
    }
    const int last_bit = 64 * words_for(a_width) - 1;
    const int length = last_bit + slices;
    std::vector<Convolution> found;
    while (!taps.front().empty()) {
        const int first = taps.front().back();
        const bool rises = take_line(taps, first, 1, b_width);
        if (!rises && !take_line(taps, first, -1, b_width)) return {};
        found.push_back(
            {rises, cyclic_stretch(rises ? first : first - last_bit, length, b_width), length});
    }
    if (!std::ranges::all_of(taps, [](const auto& left) { return left.empty(); })) return {};
    return found;
}

}  // namespace gfsim::circuit::engine
