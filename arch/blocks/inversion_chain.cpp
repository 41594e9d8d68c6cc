#include "arch/blocks/inversion_chain.hpp"

#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

std::vector<ChainStep> inversion_chain(int m) {
    std::vector<ChainStep> chain;
    const int target = m - 1;
    const int leading_bit = ceil_log2(m) - 1;
    for (int bit = leading_bit - 1; bit >= 0; --bit) {
        chain.push_back({target >> (bit + 1), false});
        if ((target >> bit & 1) != 0) chain.push_back({1, true});
    }
    return chain;
}

std::vector<Word> chain_factors(Builder& builder, std::span<const ChainStep> steps, Word a,
                                Word t) {
    const Section datapath(builder, "datapath", Role::core);
    Word kept;
    std::vector<Word> factors;
    for (const ChainStep& step : steps) {
        if (step.times_input && !kept) kept = builder.reg("ra", a.width()).on_start(a);
        factors.push_back(step.times_input ? kept : t);
    }
    return factors;
}

}  // namespace gfsim::arch
