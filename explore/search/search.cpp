#include "explore/search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <queue>

#include "base/text.hpp"
#include "explore/point/scaling.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

/// Less than this, as a share of an objective, is not worth a point.
constexpr double least_promise = 1e-4;
constexpr double worth_of_a_trade = 0.02;

/// Like the logarithm, but for any number.
double on_log_scale(double value) {
    constexpr double linear_below = 1e-4;
    return std::asinh(value / linear_below);
}

/// Returns whether the design, if it has figures, leads in any of them.
bool add_to(std::vector<Aim>& aims, std::span<const double> figures) {
    if (figures.empty()) return false;
    bool leads = false;
    for (Aim& aim : aims) leads = aim.add(figures) || leads;
    return leads;
}

Objective counterpart_of(const Goals& goals, const std::string& objective,
                         const TechnologyKind& kind) {
    for (const Constraint& constraint : goals.constraints) {
        if (constraint.field != objective && constraint.min != constraint.max &&
            find_field(constraint.field) != nullptr)
            return {constraint.field, !constraint.max};
    }
    return {objective == kind.size_field || objective == "area_um2" ? kind.time_field
                                                                    : kind.size_field};
}

}  // namespace

Record regardless_of_clock(Record record) {
    if (record.status() != Status::infeasible || !record.number("fmax_mhz")) return record;
    record.set_status(Status::ok);
    return rescaled(std::move(record), 1, 1);
}

Search::Search(Question question, Job common, Goals goals)
    : question_(std::move(question)), common_(std::move(common)), goals_(std::move(goals)) {
    goals_.objectives = goals_.objectives_for(common_.technology->kind());
    if (goals_.objectives.size() == 1)
        counterpart_ =
            counterpart_of(goals_, goals_.objectives[0].name, common_.technology->kind());
    if (const auto clock = question_.settings.find("clock_mhz"); clock != question_.settings.end())
        goals_.constraints.push_back({"fmax_mhz", parse_number(clock->second)});
    set_aims();

    std::vector<Constraint> on_parameters = goals_.constraints;
    std::erase_if(on_parameters, [&](const Constraint& constraint) {
        return !goals_.is_parameter(constraint.field);
    });
    for (const arch::Architecture* architecture : question_.architectures)
        family_aims_.emplace(
            &families_.emplace_back(question_, *architecture, on_parameters, figures_.size()),
            aims_);
}

std::size_t Search::figure_of(const std::string& name) {
    if (std::ranges::count(figures_, name) == 0) figures_.push_back(name);
    return std::ranges::find(figures_, name) - figures_.begin();
}

void Search::set_aims() {
    const auto term = [&](const Objective& objective) {
        return Aim::Term{figure_of(objective.name), objective.is_maximised ? -1.0 : 1.0};
    };
    std::vector<Aim::Term> objectives(goals_.objectives.size());
    std::ranges::transform(goals_.objectives, objectives.begin(), term);
    std::vector<Aim::Term> bounds;
    for (const auto& [field, min, max] : goals_.constraints) {
        if (goals_.is_parameter(field)) continue;
        if (min) bounds.push_back({figure_of(field), -1, -on_log_scale(*min)});
        if (max) bounds.push_back({figure_of(field), 1, on_log_scale(*max)});
    }
    aims_.emplace_back(objectives, bounds);
    if (!counterpart_) return;
    objectives.push_back(term(*counterpart_));
    // Several instances of a design may reach a throughput that one does not.
    std::erase_if(bounds, [&](const Aim::Term& bound) {
        return figures_[bound.figure] == "throughput_mops" && bound.sign < 0;
    });
    aims_.emplace_back(objectives, bounds);
}

double Search::promise(const Place& place, std::span<const Aim> aims) {
    const std::vector<Belief> beliefs = place.family->beliefs(place.member);
    // An architecture of which nothing is known comes before all else.
    double gain = beliefs.empty() ? 1 : aims.front().promise(beliefs);
    if (!beliefs.empty() && aims.size() > 1)
        gain = std::max(gain, worth_of_a_trade * aims.back().promise(beliefs));
    return gain * place.family->chance_to_work(place.member);
}

std::vector<Job> Search::next_round() {
    // One point is kept back, to try several instances of a design.
    const int budget = std::max(1, question_.points - (needed_throughput_mops() ? 1 : 0));
    const std::size_t round_size =
        std::min<std::size_t>(budget - trials_.size(), std::clamp(question_.points / 32, 8, 64));
    // What is awaited counts as if it had come out as expected, which only lowers other promises.
    std::vector<Aim> aims = aims_;
    std::vector<Place> places;
    std::priority_queue<std::pair<double, std::ptrdiff_t>> queue;
    const auto offer = [&](Family& family, std::size_t first) {
        for (std::size_t member = first; member < family.members().size(); ++member) {
            if (family.members()[member].is_tried) continue;
            const double gain = promise({&family, member}, aims);
            if (gain < least_promise) continue;
            queue.emplace(gain, -std::ssize(places));
            places.push_back({&family, member});
        }
    };
    for (Family& family : families_) offer(family, 0);

    std::set<const Family*> unknown_and_awaited;
    std::vector<Job> jobs;
    while (jobs.size() < round_size && !queue.empty()) {
        const std::ptrdiff_t order = queue.top().second;
        queue.pop();
        const Place place = places[-order];
        Family& family = *place.family;
        const double gain = promise(place, aims);
        if (gain < least_promise || unknown_and_awaited.contains(&family)) continue;
        if (queue.empty() || gain >= queue.top().first) {
            const std::size_t known = family.members().size();
            family.add_neighbours_of_hope(place.member);
            offer(family, known);
        }
        if (!queue.empty() && gain < queue.top().first) {
            queue.emplace(gain, order);
            continue;
        }

        std::vector<double> expected;
        for (const Belief& belief : family.beliefs(place.member)) expected.push_back(belief.mean);
        if (expected.empty()) unknown_and_awaited.insert(&family);
        add_to(aims, expected);
        family.await(place.member);
        jobs.emplace_back(common_).design = family.candidate(place.member).design;
        awaited_.emplace_back(place, jobs.back());
    }
    return jobs;
}

std::vector<double> Search::figures_of(const Record& record) const {
    if (record.status() != Status::ok) return {};
    std::vector<double> figures;
    for (const std::string& name : figures_) {
        const std::optional<double> value = goals_.value(record, name);
        if (!value) return {};
        figures.push_back(on_log_scale(*value));
    }
    return figures;
}

void Search::learn(std::span<const Record> records) {
    for (std::size_t i = 0; i < records.size(); ++i) {
        const auto& [place, job] = awaited_[i];
        const std::vector<double> figures = figures_of(regardless_of_clock(records[i]));
        // The choice that makes a time vary is avoided, like one that fails. A time that is to vary
        // is not sought so, since it would take every default for a failure.
        const bool is_admitted = goals_.admit_timing(records[i]);
        const bool teaches = is_admitted || goals_.timing == TimingGoal::varying;
        const std::vector<double> lesson = teaches ? figures : std::vector<double>{};
        place.family->learn(place.member, lesson);
        if (is_admitted) add_to(aims_, figures);
        if (add_to(family_aims_.at(place.family), lesson))
            place.family->add_neighbours_of_leader(place.member);
        trials_.push_back({job, records[i], place.family->members()[place.member].wishes});
    }
    awaited_.clear();
}

std::optional<double> Search::needed_throughput_mops() const {
    const auto constraint =
        std::ranges::find(goals_.constraints, "throughput_mops", &Constraint::field);
    if (constraint == goals_.constraints.end() || question_.settings.contains("instances"))
        return std::nullopt;
    return constraint->min;
}

bool Search::has_designs() const {
    return std::ranges::any_of(families_,
                               [](const Family& family) { return !family.members().empty(); });
}

std::string Search::why_nothing() const {
    constexpr std::size_t most_causes = 3;
    std::vector<std::string> causes;
    // The polynomial bases, which come last, have the fewest demands of their own.
    for (auto family = families_.rbegin();
         family != families_.rend() && causes.size() < most_causes; ++family) {
        if (!family->objection().empty() && std::ranges::count(causes, family->objection()) == 0)
            causes.push_back(family->objection());
    }
    const auto is_on_parameter = [&](const Constraint& constraint) {
        return goals_.is_parameter(constraint.field);
    };
    if (causes.empty() || std::ranges::any_of(goals_.constraints, is_on_parameter))
        causes = {"none has all its keys, and the parameters that its conditions name"};
    return printable(
        fmt::format("there is no design for {}: {}", question_.text, fmt::join(causes, "; or ")));
}

double Search::promise_left() {
    double most = 0;
    for (Family& family : families_) {
        for (std::size_t member = 0; member < family.members().size(); ++member) {
            if (!family.members()[member].is_tried)
                most = std::max(most, promise({&family, member}, std::span(aims_).first(1)));
        }
    }
    return most;
}

}  // namespace gfsim::explore
