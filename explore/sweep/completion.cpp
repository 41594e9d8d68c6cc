#include "explore/sweep/completion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "explore/store/store.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

/// A failure may have been the machine's, so it is tried again, unless the point passed a limit
/// that still stands.
bool is_settled(const Record& record, const Limits& limits) {
    const std::string reason = record.text("reason");
    return record.status() != Status::failed || reason == limits.time_failure() ||
           reason == limits.memory_failure();
}

std::vector<Digest> repeated(std::vector<Digest> keys) {
    std::ranges::sort(keys);
    std::vector<Digest> repeats;
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (keys[i] == keys[i - 1] && (i == 1 || keys[i] != keys[i - 2]))
            repeats.push_back(keys[i]);
    }
    return repeats;
}

/// Not fmt::print, which throws: the work goes on when its log cannot be written.
void note(const std::string& line) {
    std::fputs(line.c_str(), stderr);
}

}  // namespace

Completion::Completion(Store& store, int workers, const std::string& scheduler,
                       const Limits& limits)
    : store_(store), limits_(limits) {
    const auto commit = [&store] { store.commit(); };
    engine_ = scheduler.empty() ? local_engine(workers, commit) : cluster_engine(scheduler, commit);
}

void Completion::complete(const JobSource& source, const Plan& plan) {
    std::vector<Digest> keys;
    std::vector<Digest> circuits;
    for (std::size_t i = 0; i < plan.keys.size(); ++i) {
        if (is_stored(plan.keys[i])) continue;
        keys.push_back(plan.keys[i]);
        circuits.push_back(plan.circuits[i]);
    }
    note(fmt::format("{}: {} already stored, {} to evaluate\n",
                     counted(std::ssize(plan.keys), "point"),
                     readable(plan.keys.size() - keys.size()), readable(keys.size())));
    if (keys.empty()) return;
    const std::string points = counted(std::ssize(keys), "point");
    double seconds = evaluate(source, repeated(std::move(circuits)), /*as_circuits=*/true);
    seconds += evaluate(source, std::move(keys), /*as_circuits=*/false);
    note(fmt::format("evaluated {} in {}\n", points, duration_text(seconds)));
}

void Completion::complete(std::deque<Search>& searches) {
    std::int64_t budget = 0;
    for (const Search& search : searches) budget += search.question().points;
    std::optional<Progress> progress(budget);
    std::set<Digest> tried;
    std::int64_t stored = 0;
    for (bool goes_on = true; goes_on;) {
        std::vector<std::vector<Digest>> rounds;
        for (Search& search : searches) {
            std::vector<Digest>& keys = rounds.emplace_back();
            for (const Job& job : search.next_round()) {
                keys.push_back(job.key());
                const bool is_new = tried.insert(keys.back()).second;
                if (is_new && !is_stored(keys.back())) {
                    submit(keys.back(), job, *progress);
                } else {
                    stored += is_new ? 1 : 0;
                    progress->advance(false);
                }
            }
        }
        finish();
        goes_on = false;
        for (std::size_t i = 0; i < searches.size(); ++i) {
            std::vector<Record> records(rounds[i].size());
            std::ranges::transform(rounds[i], records.begin(),
                                   [&](const Digest& key) { return store_.at(key); });
            searches[i].learn(records);
            goes_on = goes_on || !records.empty();
        }
    }
    const double seconds = progress->elapsed_seconds();
    progress.reset();
    note(fmt::format("searched {} in {}{}\n", counted(std::ssize(tried), "point"),
                     duration_text(seconds),
                     stored > 0 ? fmt::format("; {} already stored", readable(stored)) : ""));
}

Record Completion::record_of(const Job& job) {
    if (!is_stored(job.key())) {
        Progress progress(1);
        submit(job.key(), job, progress);
        finish();
    }
    return store_.at(job.key());
}

bool Completion::is_stored(const Digest& key) {
    const std::optional<Record> record = store_.find(key);
    return record && is_settled(*record, limits_);
}

void Completion::submit(const Digest& key, Job job, Progress& progress) {
    job.costed = store_.find(job.on_default_platform().key());
    if (job.costed && job.costed->status() != Status::ok) job.costed.reset();
    engine_->submit(job, [this, key, &progress](const Record& record) {
        store_.put(key, record);
        progress.advance(record.status() == Status::failed || record.status() == Status::mismatch);
    });
}

double Completion::evaluate(const JobSource& source, std::vector<Digest> keys, bool as_circuits) {
    std::erase_if(keys, [&](const Digest& key) { return is_stored(key); });
    Progress progress(std::ssize(keys), as_circuits ? "circuit" : "point");
    find_jobs(
        source, keys,
        [&](std::size_t index, const Job& job) { submit(keys[index], job, progress); },
        as_circuits);
    finish();
    return progress.elapsed_seconds();
}

void Completion::finish() {
    engine_->finish();
    store_.commit();
}

}  // namespace gfsim::explore
