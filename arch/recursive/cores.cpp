#include "arch/recursive/cores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "arch/recursive/programme.hpp"
#include "arch/recursive/reduction.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/operations.hpp"
#include "circuit/passes/passes.hpp"
#include "circuit/passes/short_sums.hpp"

namespace gfsim::arch::recursive {
namespace {

using namespace circuit;

/// What follows the product.
using Ending = std::function<Word(Word)>;

Block logic_of(const Plan& plan, const Ending& ending) {
    Builder c("recursive");
    const Word a = c.input("a", plan.size.coefficients);
    const Word b = c.input("b", plan.size.coefficients);
    for (const std::string& line : outline_of(plan)) c.note(line);
    c.output("result", ending(network(gates_of(plan), concat({a, b})).named("product")));
    return c.finish();
}

Block with_searched_sums(const Block& logic) {
    Builder c(logic.name);
    for (const std::string& line : logic.notes) c.note(line);
    c.note("The sums after the AND gates are from a search");
    const Word a = c.input("a", logic.width(logic.inputs[0].node));
    const Word b = c.input("b", a.width());
    c.output("result", network(with_short_output_sums(network_of(logic)), concat({a, b})));
    return c.finish();
}

/// Keeps the cheapest of the circuits that it is offered and that are within the limit.
class Contest {
public:
    explicit Contest(const Params& params)
        : optimizes_(params.flag("optimize")),
          xor_weight_(params.integer("xor_weight")),
          limit_(params.has("levels") ? std::optional(params.integer("levels")) : std::nullopt) {}

    std::optional<int> limit() const { return limit_; }
    bool allows(double levels) const { return !limit_ || levels <= *limit_; }

    /// Returns its levels.
    int offer(Block logic) {
        if (optimizes_) logic = optimized(logic);
        const Network gates = network_of(logic);
        std::vector<int> by_net(gates.first_gate());
        add_levels(gates.gates, by_net);
        const int levels = std::ranges::max(by_net);
        const std::int64_t xors = std::ranges::count_if(
            gates.gates, [](const Gate& gate) { return gate.kind == GateKind::xor2; });
        const std::pair score{std::ssize(gates.gates) + (xor_weight_ - 1) * xors, levels};

        least_levels_ = std::min(least_levels_, levels);
        if (allows(levels) && (!winner_ || score < best_score_)) {
            winner_ = std::move(logic);
            best_score_ = score;
        }
        return levels;
    }

    Block take_winner() {
        if (!winner_)
            throw Infeasible(fmt::format("levels={} is too few; the least that is possible is {}",
                                         limit_.value_or(0), least_levels_));
        return std::move(*winner_);
    }

private:
    bool optimizes_;
    int xor_weight_;
    std::optional<int> limit_;
    int least_levels_ = std::numeric_limits<int>::max();
    std::optional<Block> winner_;
    std::pair<std::int64_t, int> best_score_;
};

/// Offers plans, the cheapest first, and gives the first that keeps to the limit, or else the
/// schoolbook's.
PlanPtr offer_plans(Contest& contest, Prices prices, int size, const Ending& ending) {
    Programme programme(prices, contest.limit());
    // The ending adds at least this, as far as the last plan showed.
    double ending_levels = 0;
    for (const PlanPtr& plan : programme.front({size})) {
        if (plan->rule == nullptr || !contest.allows(plan->levels + ending_levels)) continue;
        const int levels = contest.offer(logic_of(*plan, ending));

        if (contest.allows(levels)) return plan;
        ending_levels = levels - 1 - plan->levels;
    }
    PlanPtr schoolbook = programme.schoolbook(size);
    contest.offer(logic_of(*schoolbook, ending));
    return schoolbook;
}

std::vector<int> up_to(int first, int last) {
    std::vector<int> values(last - first + 1);
    std::iota(values.begin(), values.end(), first);
    return values;
}

}  // namespace

Block polynomial_product(const Params& params, int size, int sharers) {
    const double weight = params.integer("xor_weight");
    Contest contest(params);
    offer_plans(contest, {weight * (1 + 1.0 / sharers) / 2, weight}, size, std::identity{});
    return contest.take_winner();
}

Block field_product(const Params& params) {
    const int m = params.integer("m");
    const double weight = params.integer("xor_weight");
    const Divisor& f = params.modulus().exponents;
    const Ending divided = [&](Word product) { return remainder(product, f); };
    Contest contest(params);
    const PlanPtr plan = offer_plans(contest, {weight, weight}, m, divided);
    // A shared division has fewer gates, but `optimize` could not turn a long one into a matrix.
    constexpr int max_folds = 4;
    const bool is_long = params.flag("optimize") && m > max_folds * (m - f[1]);
    const bool is_plain_trinomial = f.size() == 3 && 2 * f[1] <= m;
    if (f.size() <= max_shared_terms && !is_plain_trinomial && !is_long)
        contest.offer(logic_of(*plan, [&](Word product) { return shared_remainder(product, f); }));
    if (m <= max_searched_outputs) {
        // The search saves about half of the sums of products, which favours deeper recursions.
        for (const PlanPtr& other : Programme({weight, weight / 2}, std::nullopt).alternatives({m}))
            contest.offer(with_searched_sums(optimized(logic_of(*other, divided))));
    }
    return contest.take_winner();
}

Block ready_to_cut(Block logic, const Params& params) {
    if (params.flag("optimize") && params.integer("stages") > 1) return optimized(logic);
    return logic;
}

Parameter xor_weight() {
    constexpr int max_weight = 16;
    return integer("xor_weight", "what an XOR gate counts, where an AND counts 1; about 2 for area",
                   1, max_weight)
        .by_default(1)
        .worth_trying({1, 2});
}

Parameter level_limit() {
    constexpr int max_levels = 1000;
    return integer("levels", "most gates on a path, before any cut into stages", 0, max_levels)
        .optional("no limit")
        .worth_trying([](const Params& p) {
            const int least = 2 + ceil_log2(p.integer("m"));
            std::vector<int> limits = up_to(least + 1, 2 * least + 1);
            limits.insert(limits.end(), {5 * least / 2, 4 * least});
            return limits;
        });
}

Parameter core_level_limit(const std::function<int(const Params&)>& core_size) {
    Parameter levels = level_limit();
    levels.help = "most gates on a path through one core, before any cut into stages";
    return std::move(levels)
        .by_default("1 + 2⌈log2 of the core's size⌉",
                    [core_size](const Params& p) { return 1 + 2 * ceil_log2(core_size(p)); })
        .worth_trying([core_size](const Params& p) {
            const int least = 1 + ceil_log2(core_size(p));
            return up_to(least, 2 * least - 1);
        });
}

}  // namespace gfsim::arch::recursive
