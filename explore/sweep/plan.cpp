#include "explore/sweep/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "explore/cli/progress.hpp"
#include "explore/installation.hpp"
#include "explore/sweep/config.hpp"

namespace gfsim::explore {
namespace {

/// What affects a record besides its design.
std::string conditions_of(const Config& config, const TechnologyFile& technology) {
    return Digest::of(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", program_version(),
                                  technology.figures.name, technology.contents,
                                  config.simulation.vectors.value_or(0), config.simulation.seed,
                                  config.with_energy))
        .to_hex();
}

std::vector<PlannedPoint> every_point(const Config& config) {
    std::vector<std::string> conditions;
    conditions.reserve(config.technologies.size());
    for (const TechnologyPtr& technology : config.technologies) {
        conditions.push_back(conditions_of(config, *technology));
    }
    std::vector<PlannedPoint> points(config.size());
    Progress progress(config.space.size(), "combination");
    KeyUsage usage;
    for (std::uint32_t first = 0; first < config.space.size(); ++first) {
        const Combination combination = config.space.at(first);
        const arch::Design resolved = combination.resolve();
        usage.note(combination, resolved);
        progress.advance(false);
        const std::string design = resolved.to_string();
        std::uint32_t index = first;
        for (const std::string& condition : conditions) {
            points[index] = {Digest::of(condition + design), index};
            index += config.space.size();
        }
    }
    usage.require_all_used();
    return points;
}

/// Keeps the first of each key. Sorting needs no memory, where a set would need several times more.
void drop_repeats(std::vector<PlannedPoint>& points) {
    std::ranges::sort(points, {}, [](const PlannedPoint& p) { return std::tie(p.key, p.index); });
    points.erase(std::ranges::unique(points, {}, &PlannedPoint::key).begin(), points.end());
    std::ranges::sort(points, {}, &PlannedPoint::index);
}

}  // namespace

Shard parse_shard(const std::string& text) {
    constexpr std::int64_t max_shards = 1'000'000;
    const std::size_t slash = text.find('/');
    const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(0);
    const std::int64_t count =
        slash == text.npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0);
    if (index < 1 || index > count || count > max_shards) {
        throw BadInput(
            fmt::format("--shard: {} is not I/N with I from 1 to N, such as 2/8", quote(text)));
    }
    return {static_cast<int>(index), static_cast<int>(count)};
}

Plan make_plan(const Config& config, Shard shard) {
    Plan plan{.points = every_point(config), .shard = shard};
    drop_repeats(plan.points);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < plan.points.size(); ++i) {
        plan.identity = Digest::of(plan.identity.to_hex() + plan.points[i].key.to_hex());
        if (i % shard.count == shard.index - 1) plan.points[kept++] = plan.points[i];
    }
    plan.points.resize(kept);
    plan.points.shrink_to_fit();
    return plan;
}

}  // namespace gfsim::explore
