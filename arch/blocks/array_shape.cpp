#include "arch/blocks/array_shape.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {

Parameter array_side(const ArrayWork& work, std::string help) {
    return integer("k", std::move(help), 1, arith::max_degree)
        .by_default(work.root_text + "; with n alone, the least k",
                    [work](const Params& p) {
                        const int items = work.items(p);
                        return p.has("n")
                                   ? ceil_root(ceil_div(items, p.integer("n")), work.dimensions(p))
                                   : ceil_root(items, work.dimensions(p) + 1);
                    })
        .worth_trying([work](const Params& p) {
            std::vector<int> sides = even_shares(work.items(p));
            for (int& side : sides) side = ceil_root(side, work.dimensions(p));
            return sides;
        })
        .at_most_m();
}

Parameter array_passes(const ArrayWork& work) {
    const auto least = [work](const Params& p) {
        const int k = p.integer("k");
        return ceil_div(work.items(p), work.dimensions(p) == 2 ? k * k : k);
    };
    return integer("n", "passes", 1, arith::max_degree)
        .by_default(
            work.root_text + "; with k alone, the least n",
            [least](const Params& p) { return p.was_given("k") ? least(p) : p.integer("k"); })
        .not_searched()
        .checked_by([work, least](const Params& p) {
            if (p.integer("n") >= least(p)) return;
            throw Infeasible(fmt::format("k={} needs n of at least {} to cover {} {}, not n={}",
                                         p.integer("k"), least(p), work.items(p), work.noun,
                                         p.integer("n")));
        });
}

}  // namespace gfsim::arch
