#include "explore/sweep/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/text/progress.hpp"

namespace gfsim::explore {
namespace {

/// Indices by key, and then ascending. That needs far less memory than a set of the keys.
std::vector<std::uint32_t> sorted_by_key(std::span<const Digest> keys) {
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return keys[index]; });
    return order;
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

Plan make_plan(const JobSource& source, Shard shard) {
    Plan all;
    Progress progress(source.size(), "combination");
    source.for_each([&](const Job& job) {
        all.keys.push_back(job.key());
        all.circuits.push_back(job.on_default_platform().key());
        progress.advance(false);
    });
    std::vector<std::uint32_t> firsts = sorted_by_key(all.keys);
    const auto repeats =
        std::ranges::unique(firsts, {}, [&](std::uint32_t index) { return all.keys[index]; });
    firsts.erase(repeats.begin(), repeats.end());
    std::ranges::sort(firsts);

    Plan plan{.shard = shard};
    for (std::size_t i = 0; i < firsts.size(); ++i) {
        plan.identity = Digest::of(plan.identity.to_hex() + all.keys[firsts[i]].to_hex());
        if (i % shard.count != shard.index - 1) continue;
        plan.keys.push_back(all.keys[firsts[i]]);
        plan.circuits.push_back(all.circuits[firsts[i]]);
    }
    return plan;
}

void find_jobs(const JobSource& source, std::span<const Digest> keys,
               const std::function<void(std::size_t, const Job&)>& visit, bool as_circuits) {
    if (keys.empty()) return;
    const std::vector<std::uint32_t> order = sorted_by_key(keys);
    std::vector<bool> is_found(keys.size());
    const auto offer = [&](const Job& job) {
        for (const std::uint32_t index : std::ranges::equal_range(
                 order, job.key(), {}, [&](std::uint32_t i) { return keys[i]; })) {
            if (!is_found[index]) visit(index, job);
            is_found[index] = true;
        }
    };
    source.for_each([&](const Job& job) { offer(as_circuits ? job.on_default_platform() : job); });
}

}  // namespace gfsim::explore
