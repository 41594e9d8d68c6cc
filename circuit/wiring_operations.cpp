#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/operations.hpp"

namespace gfsim::circuit {
namespace {

/// Collects the segments of one wiring node. It looks through operands that are wiring themselves,
/// so that a slice of a rotation of a slice is still one node.
class Wiring {
public:
    Wiring(Builder& builder, int width) : builder_(builder), width_(width) {}

    /// Calls must go from the low bits to the high ones.
    void connect(Word source, int from, int to, int width) {
        if (width <= 0) return;
        const Node& node = source.builder().node(source);
        if (node.op == Op::constant && node.bits().is_zero()) return;
        if (node.op != Op::wiring) return append(source, from, to, width);
        for (const Segment& inner : node.segments()) {
            const int low = std::max(from, inner.to);
            const int high = std::min(from + width, inner.to + inner.width);
            if (low >= high) continue;
            append(Word(source.builder(), node.operands[inner.operand]),
                   inner.from + low - inner.to, to + low - from, high - low);
        }
    }

    Word finish() {
        if (segments_.empty()) return builder_.zeros(width_);
        if (segments_.front().width == width_ && operands_.front().width() == width_) {
            return operands_.front();
        }
        return builder_.add({Op::wiring, width_, {}, 0, std::move(segments_)}, operands_, 0);
    }

private:
    void append(Word source, int from, int to, int width) {
        if (!segments_.empty() && operands_.back().node() == source.node()) {
            Segment& last = segments_.back();
            if (last.from + last.width == from && last.to + last.width == to) {
                last.width += width;
                return;
            }
        } else {
            operands_.push_back(source);
        }
        segments_.push_back({static_cast<int>(operands_.size()) - 1, from, to, width});
    }

    Builder& builder_;
    int width_;
    std::vector<Word> operands_;
    std::vector<Segment> segments_;
};

}  // namespace

Word Word::slice(int from, int width) const {
    if (from < 0 || width < 1 || from > this->width() - width) {
        builder().fail(fmt::format("bits {} to {} are not all in {}", from, from + width - 1,
                                   builder().describe(*this)));
    }
    return place(*this, -from, width);
}

Word concat(const std::vector<Word>& parts) {
    if (parts.empty()) throw CircuitError("concat needs at least one part");
    int width = 0;
    for (const Word part : parts) width += part.width();
    Wiring wiring(parts.front().builder(), width);
    int to = 0;
    for (const Word part : parts) {
        wiring.connect(part, 0, to, part.width());
        to += part.width();
    }
    return wiring.finish();
}

Word rotate(Word x, int shift) {
    const int width = x.width();
    shift = wrap(shift, width);
    Wiring wiring(x.builder(), width);
    wiring.connect(x, width - shift, 0, shift);
    wiring.connect(x, 0, shift, width - shift);
    return wiring.finish();
}

Word place(Word x, int offset, int width) {
    if (offset == 0 && width == x.width()) return x;
    const int low = std::max(0, offset);
    Wiring wiring(x.builder(), width);
    wiring.connect(x, low - offset, low, std::min(width, offset + x.width()) - low);
    return wiring.finish();
}

Word resize(Word x, int width) {
    return place(x, 0, width);
}

Word shift_up(Word x, int shift) {
    return place(x, shift, x.width());
}

Word shift_down(Word x, int shift) {
    return place(x, -shift, x.width());
}

Word repeat(Word bit, int width) {
    return times(bit, bit.builder().ones(width));
}

Word gather(Word x, const std::vector<int>& sources) {
    LinearMap map;
    map.rows.reserve(sources.size());
    for (const int source : sources) {
        map.rows.push_back(source < 0 ? std::vector<int>{} : std::vector{source});
    }
    return linear(std::move(map), x);
}

}  // namespace gfsim::circuit
