#include "circuit/native/byte_gather.hpp"

#include <algorithm>
#include <array>

namespace gfsim::circuit::native {
namespace {

constexpr std::uint8_t no_pick = 0x80;

struct Shuffle {
    int vector;
    Vector indices;
};

/// A stretch of memory for each half of a register, and what is taken from them.
struct Stretches {
    std::array<const std::uint8_t*, 2> first{};
    std::vector<Shuffle> shuffles;

    void add(const Pick& pick) {
        auto shuffle = std::ranges::find_if(shuffles, [&](const Shuffle& other) {
            return other.vector == pick.vector && other.indices[pick.byte] == no_pick;
        });
        if (shuffle == shuffles.end()) {
            shuffle = shuffles.insert(shuffle, {pick.vector, {}});
            shuffle->indices.fill(no_pick);
        }
        shuffle->indices[pick.byte] = pick.source - first[pick.byte / half_vector_bytes];
    }
};

std::vector<Stretches> cover(std::vector<Pick> picks) {
    std::ranges::sort(picks, {}, &Pick::source);
    std::vector<Stretches> all;
    std::array<std::size_t, 2> counts{};
    // With many picks, both halves need nearly every stretch, and one load serves the two.
    const bool jointly = picks.size() > 4 * std::size_t{vector_bytes};
    for (const Pick& pick : picks) {
        const int half = jointly ? 0 : pick.byte / half_vector_bytes;
        std::size_t& count = counts[half];
        if (count == 0 || pick.source - all[count - 1].first[half] >= half_vector_bytes) {
            const std::uint8_t* const first =
                std::min(pick.source, picks.back().source + 1 - half_vector_bytes);
            if (count++ == all.size()) all.push_back({{first, first}, {}});
            all[count - 1].first[half] = first;
        }
        all[count - 1].add(pick);
    }
    return all;
}

}  // namespace

void gather_bytes(Assembler& code, std::vector<Pick> picks, int first, int end) {
    using Xbyak::Ymm;
    using Xbyak::util::ptr;
    const Ymm loaded(gather_vectors);
    const Ymm shuffled(gather_vectors + 1);
    std::array<bool, gather_vectors> begun{};
    for (const auto& [sources, shuffles] : cover(std::move(picks))) {
        code.vbroadcasti128(loaded, ptr[code.near(sources[0])]);
        if (sources[1] != sources[0]) {
            code.vinserti128(loaded, loaded, ptr[code.near(sources[1])], 1);
        }
        for (const auto& [vector, indices] : shuffles) {
            const Ymm sum(vector);
            code.vpshufb(begun[vector] ? shuffled : sum, loaded, code.constant(indices));
            if (begun[vector]) code.vpxor(sum, sum, shuffled);
            begun[vector] = true;
        }
    }
    for (int vector = first; vector < end; ++vector) {
        if (!begun[vector]) code.vpxor(Ymm(vector), Ymm(vector), Ymm(vector));
    }
}

}  // namespace gfsim::circuit::native
