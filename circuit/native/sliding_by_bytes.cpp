#include <algorithm>
#include <utility>

#include "base/integers.hpp"
#include "circuit/native/byte_gather.hpp"
#include "circuit/native/sliding_network.hpp"

// A group is eight slices. Half a vector holds 16 trees or products of one group, and halves are
// numbered with the group counting fastest.

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;

/// Product 8j + v of such a chunk is byte j of its row v, so it lies v bits below its place in the
/// result, whatever j is.
constexpr int chunk_products = 8 * half_vector_bytes;

class ByteNetwork {
public:
    ByteNetwork(Assembler& code, const SlidingFrame& frame)
        : code_(code),
          frame_(frame),
          products_(frame.form.products),
          groups_(ceil_div(frame.enables.width, 8)),
          tree_places_(frame.form.trees.size(), -1) {
        order_trees();
        rows_of_trees_ = ceil_div(static_cast<int>(tree_order_.size()), half_vector_bytes);
        tree_bytes_ = code.vectors(ceil_div(rows_of_trees_ * groups_, 2) + 1);
    }

    void write() {
        const int vectors = ceil_div(rows_of_trees_ * groups_, 2);
        const int at_once = ceil_div(vectors, ceil_div(vectors, gather_vectors - 1));
        for (int first = 0; first < vectors; first += at_once) {
            write_trees(first, std::min(at_once, vectors - first));
        }
        Sum result;
        const int halves = ceil_div(frame_.width, chunk_products) * groups_;
        for (int half = 0; half < halves; half += 2) write_products(half, result);
        code_.store(result.part(0, frame_.width + frame_.enables.width - 1).wrapped(frame_.width),
                    frame_.result, words_for(frame_.width));
    }

private:
    /// Like their first products, so that a row of products finds its trees side by side.
    void order_trees() {
        std::vector<int> first_products(tree_places_.size(), -1);
        for (int k = frame_.width - 1; k >= 0; --k) first_products[products_[k].tree] = k;
        for (int v = 0; v < 8; ++v) {
            for (int k = v; k < frame_.width; k += 8) {
                if (first_products[products_[k].tree] != k) continue;
                tree_places_[products_[k].tree] = static_cast<int>(tree_order_.size());
                tree_order_.push_back(products_[k].tree);
            }
        }
    }

    std::uint8_t* tree_byte(int place, int group) const {
        return tree_bytes_ + group * rows_of_trees_ * half_vector_bytes + place;
    }

    void write_trees(int first_vector, int vectors) {
        const auto* const enables = reinterpret_cast<const std::uint8_t*>(frame_.enables.limbs);
        const Xbyak::Ymm enabled(vectors);
        std::vector<Pick> picks;
        picks.reserve(vector_bytes);
        for (int byte = 0; byte < vector_bytes; ++byte) {
            picks.push_back({enables + byte / half_vector_bytes % groups_, vectors, byte});
        }
        gather_bytes(code_, std::exchange(picks, {}), vectors, vectors + 1);

        for (int byte = 0; byte < vectors * vector_bytes; ++byte) {
            const int half = 2 * first_vector + byte / half_vector_bytes;
            const int place = half / groups_ * half_vector_bytes + byte % half_vector_bytes;
            if (place >= tree_order_.size()) continue;
            for (const int tap : frame_.form.trees[tree_order_[place]]) {
                picks.push_back({frame_.b.copies() + frame_.b.offset_of(tap) + half % groups_,
                                 byte / vector_bytes, byte % vector_bytes});
            }
        }
        gather_bytes(code_, std::move(picks), 0, vectors);

        for (int vector = 0; vector < vectors; ++vector) {
            const Xbyak::Ymm trees(vector);
            const auto row = [&](int half) {
                return ptr[code_.near(
                    tree_byte(half / groups_ * half_vector_bytes, half % groups_))];
            };
            code_.vpand(trees, trees, enabled);
            code_.vmovdqu(row(2 * (first_vector + vector)), Xbyak::Xmm(vector));
            code_.vextracti128(row(2 * (first_vector + vector) + 1), trees, 1);
        }
    }

    int first_product(int half) const { return half / groups_ * chunk_products; }

    /// Into vector `into`, a byte for each product in row v of two halves.
    template <typename Source>
    void gather_row(int first_half, int v, int into, const Source& source_of) {
        std::vector<Pick> picks;
        for (int byte = 0; byte < vector_bytes; ++byte) {
            const int half = first_half + byte / half_vector_bytes;
            const int k = first_product(half) + 8 * (byte % half_vector_bytes) + v;
            if (k < frame_.width)
                picks.push_back({source_of(products_[k], half % groups_), into, byte});
        }
        gather_bytes(code_, std::move(picks), into, into + 1);
    }

    void write_products(int first_half, Sum& result) {
        const Xbyak::Ymm sums = ymm2;
        const Xbyak::Ymm carries = ymm3;  // what is shifted out of each limb
        constexpr int first_factor = 4;
        // The factors come first, since the stores of the trees take a while to become readable.
        for (int v = 0; v < 8; ++v) {
            gather_row(first_half, v, first_factor + v, [&](const auto& product, int group) {
                return frame_.a.copies() + frame_.a.offset_of(product.a_bit) + group;
            });
        }
        for (int v = 0; v < 8; ++v) {
            gather_row(first_half, v, 0, [&](const auto& product, int group) {
                return tree_byte(tree_places_[product.tree], group);
            });
            code_.vpand(v == 0 ? sums : ymm0, ymm0, Xbyak::Ymm(first_factor + v));
            if (v == 0) continue;
            code_.vpsrlq(v == 1 ? carries : ymm1, ymm0, 64 - v);
            if (v > 1) code_.vpxor(carries, carries, ymm1);
            code_.vpsllq(ymm0, ymm0, v);
            code_.vpxor(sums, sums, ymm0);
        }
        code_.vpslldq(ymm0, carries, sizeof(Limb));
        code_.vpxor(sums, sums, ymm0);
        const auto* const limbs = reinterpret_cast<const Limb*>(code_.vectors(2));
        code_.vmovdqu(ptr[code_.near(limbs)], sums);
        code_.vmovdqu(ptr[code_.near(limbs + 4)], carries);
        for (const int i : {0, 1}) {
            const int at = first_product(first_half + i) + 8 * ((first_half + i) % groups_);
            result.add(Value{limbs + 2 * i, chunk_products}, at);
            result.add(Value{limbs + 5 + 2 * i, 7}, at + chunk_products);
        }
    }

    Assembler& code_;
    const SlidingFrame& frame_;
    const std::vector<SlidingForm::Product>& products_;
    int groups_;
    std::vector<int> tree_order_;
    std::vector<int> tree_places_;
    int rows_of_trees_;
    /// Those of the first group, and then those of the second.
    std::uint8_t* tree_bytes_;
};

}  // namespace

void slide_by_bytes(Assembler& code, const SlidingFrame& frame) {
    ByteNetwork(code, frame).write();
}

}  // namespace gfsim::circuit::native
