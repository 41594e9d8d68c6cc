#include "arch/processor/chained_binding.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <tuple>
#include <unordered_map>

#include "base/errors.hpp"

namespace gfsim::arch {
namespace {

// In gate equivalents for a bit, times two.
constexpr int register_weight = 18;
constexpr int input_weight = 3;
constexpr int gate_weight = 5;
constexpr int squarer_weight = 6;

constexpr int binding_trials = 4000;
/// By how much the first trials may be worse, and still be kept.
constexpr int first_tolerance = 6;

class ChainedBinder {
public:
    ChainedBinder(const Dataflow& flow, const ChainedMachine& machine)
        : flow_(flow), machine_(machine), size_(static_cast<int>(flow.nodes.size())) {}

    Wiring run(LoopSchedule& schedule) {
        const int most_levels = schedule.chain_levels(flow_);
        Choices present{schedule, std::vector<int>(size_), std::vector<int>(size_)};
        if (!assign_registers(present, 0))
            throw CircuitError("a value of the loop must be kept for more than a pass");
        int present_weight = weight_of(present);
        Choices best = present;
        int best_weight = present_weight;
        Choices trial = present;
        for (int left = binding_trials; left > 0;) {
            const int node = below(size_);
            trial = present;
            if (!change(trial, node)) continue;
            const int tolerance = first_tolerance * --left / binding_trials;
            if (trial.schedule.chain_levels(flow_) > most_levels || !assign_registers(trial, node))
                continue;
            const int weight = weight_of(trial);
            if (weight > present_weight + tolerance) continue;
            present = trial;
            present_weight = weight;
            if (weight >= best_weight) continue;
            best = trial;
            best_weight = weight;
        }
        assign_registers(best, 0);
        wire(best);
        schedule = best.schedule;
        return wiring_;
    }

private:
    using Node = Dataflow::Node;
    using Kind = Dataflow::Kind;
    using Signal = Wiring::Signal;
    using To = Wiring::Transfer::To;

    /// Twins agree in all of them.
    struct Choices {
        LoopSchedule schedule;
        std::vector<int> stored_in;
        std::vector<int> is_swapped;
    };
    struct SignalHash {
        std::size_t operator()(const Signal& signal) const {
            return boost::hash_value(
                std::tuple(signal.kind, signal.number, signal.first, signal.second));
        }
    };

    int below(std::size_t limit) { return static_cast<int>(generator_() % limit); }

    void set(std::vector<int>& by_node, int node, int value) const {
        by_node[node] = value;
        if (flow_.nodes[node].twin >= 0) by_node[flow_.nodes[node].twin] = value;
    }

    /// False if the change that was drawn does not apply.
    bool change(Choices& choices, int index) {
        const Node& node = flow_.nodes[index];
        LoopSchedule& schedule = choices.schedule;
        const int draw = below(3);
        if (draw == 0) {
            if (!is_stored(schedule, index)) return false;
            set(choices.stored_in, index, below(occupants_.size()));
        } else if (node.is_chained()) {
            const int before = schedule.issue[index];
            draw == 1 ? schedule.advance(flow_, index) : schedule.delay(flow_, index);
            return schedule.issue[index] != before;
        } else if (node.kind == Kind::product) {
            set(choices.is_swapped, index, below(2));
            return draw == 1 || change_multiplier(schedule, index);
        }
        return draw == 0;
    }

    /// It takes the place of whatever is issued there in the same clock.
    bool change_multiplier(LoopSchedule& schedule, int product) {
        std::vector<int>& multiplier = schedule.multiplier;
        const int from = multiplier[product];
        const int to = below(machine_.multipliers);
        std::vector<int> moved{product};
        for (int i = 0; i < size_; ++i) {
            if (multiplier[i] != to || schedule.issue[i] != schedule.issue[product]) continue;
            set(multiplier, i, from);
            moved.push_back(i);
        }
        set(multiplier, product, to);
        for (const int node : moved) {
            if (clashes(schedule, node) || clashes(schedule, flow_.nodes[node].twin)) return false;
        }
        return std::ranges::count(multiplier, from) > 0;
    }

    bool clashes(const LoopSchedule& schedule, int product) const {
        for (int i = 0; i < size_ && product >= 0; ++i) {
            if (i != product && schedule.multiplier[i] == schedule.multiplier[product] &&
                std::abs(schedule.issue[i] - schedule.issue[product]) < machine_.interval_clocks)
                return true;
        }
        return false;
    }

    /// The repeated pass must keep a value for itself as long as the first pass does.
    int last_read(const LoopSchedule& schedule, int index) const {
        const Node& node = flow_.nodes[index];
        int clock = 0;
        for (const int reader : node.readers) clock = std::max(clock, schedule.issue[reader]);
        if (node.part != Dataflow::Part::repeated_pass) return clock;
        for (const int reader : flow_.nodes[node.twin].readers)
            clock = std::max(clock, schedule.issue[reader] + schedule.period_clocks);
        return clock;
    }

    bool is_stored(const LoopSchedule& schedule, int node) const {
        return flow_.nodes[node].kind != Kind::source &&
               last_read(schedule, node) > schedule.ready(flow_, node);
    }

    /// Each value gets the register that it had, or else the first that is free; `favoured` chooses
    /// first. False if a value would overwrite that of the pass before.
    bool assign_registers(Choices& choices, int favoured) {
        lives_.resize(size_);
        for (int i = 0; i < size_; ++i) {
            const int ready = choices.schedule.ready(flow_, i);
            lives_[i] = {ready, flow_.nodes[i].kind == Kind::source
                                    ? ready
                                    : std::max(ready, last_read(choices.schedule, i))};
        }
        for (std::vector<int>& occupants : occupants_) occupants.clear();
        const int favoured_twin = flow_.nodes[favoured].twin;
        if (!occupy(choices, favoured)) return false;
        for (int i = 0; i < size_; ++i) {
            if (i != favoured && i != favoured_twin && flow_.nodes[i].twin < i &&
                !occupy(choices, i))
                return false;
        }
        return true;
    }

    bool waits(int node) const { return node >= 0 && lives_[node].first < lives_[node].second; }

    bool overlap(int a, int b) const {
        return waits(a) && waits(b) && lives_[a].first < lives_[b].second &&
               lives_[b].first < lives_[a].second;
    }

    bool occupy(Choices& choices, int node) {
        const int twin = flow_.nodes[node].twin;
        if (!waits(node) && !waits(twin)) return true;
        const auto is_free = [&](const std::vector<int>& occupants) {
            return std::ranges::none_of(
                occupants, [&](int other) { return overlap(other, node) || overlap(other, twin); });
        };
        auto place = occupants_.begin() + choices.stored_in[node];
        if (!is_free(*place)) place = std::ranges::find_if(occupants_, is_free);
        if (place == occupants_.end()) place = occupants_.emplace(place);
        place->insert(place->end(), {node, twin});
        set(choices.stored_in, node, static_cast<int>(place - occupants_.begin()));
        return !overlap(node, twin);
    }

    int intern(const Signal& signal) {
        const auto [entry, is_new] =
            known_.try_emplace(signal, static_cast<int>(wiring_.signals.size()));
        if (is_new) wiring_.signals.push_back(signal);
        return entry->second;
    }

    void wire(const Choices& choices) {
        const LoopSchedule& schedule = choices.schedule;
        std::vector<Wiring::Transfer>& transfers = wiring_.transfers;
        transfers.clear();
        fresh_.resize(size_);
        for (int i = 0; i < size_; ++i) {
            const Node& node = flow_.nodes[i];
            const int clock = schedule.issue[i];
            std::array<int, 2> in{-1, -1};
            for (int port = 0; const int operand : node.operands) {
                in[port++] = waits(operand) && lives_[operand].first < clock
                                 ? intern({Signal::Kind::stored, choices.stored_in[operand]})
                                 : fresh_[operand];
            }
            if (node.kind == Kind::product) {
                const int multiplier = schedule.multiplier[i];
                if (choices.is_swapped[i] != 0) std::swap(in[0], in[1]);
                transfers.push_back({clock, To::multiplier_a, multiplier, in[0]});
                transfers.push_back({clock, To::multiplier_b, multiplier, in[1]});
                fresh_[i] = intern({Signal::Kind::product, multiplier});
            } else if (node.kind == Kind::power) {
                transfers.push_back({clock, To::power, 0, in[0]});
                const int last_squarings = node.squarings - (node.clocks - 1) * machine_.squarers;
                fresh_[i] = intern({Signal::Kind::power, last_squarings});
            } else if (node.is_final()) {
                transfers.push_back(
                    {clock, node.kind == Kind::test ? To::test : To::result, i, in[0]});
            } else {
                fresh_[i] = intern(chained_signal(i, in));
            }
            if (waits(i))
                transfers.push_back({lives_[i].first, To::stored, choices.stored_in[i], fresh_[i]});
        }
    }

    Signal chained_signal(int index, std::array<int, 2> in) const {
        const Node& node = flow_.nodes[index];
        if (node.kind == Kind::source) return {Signal::Kind::source, index};
        if (node.kind == Kind::square) return {Signal::Kind::square, node.squarings, in[0]};
        if (node.kind == Kind::choice) return {Signal::Kind::choice, 0, in[0], in[1]};
        return {Signal::Kind::sum, 0, std::min(in[0], in[1]), std::max(in[0], in[1])};
    }

    int weight_of(const Choices& choices) {
        wire(choices);
        destinations_.resize(wiring_.signals.size());
        std::vector<int> used;
        int weight = 0;
        const auto is_new = [&](int signal, int destination) {
            std::vector<int>& known = destinations_[signal];
            if (std::ranges::find(known, destination) != known.end()) return false;
            known.push_back(destination);
            used.push_back(signal);
            return true;
        };
        for (const Wiring::Transfer& transfer : wiring_.transfers) {
            const int destination = static_cast<int>(transfer.to) + 8 * transfer.number;
            if (is_new(transfer.signal, destination)) weight += input_weight;
        }
        for (int i = 0; i < size_; ++i) {
            if (!flow_.nodes[i].is_chained() || !is_new(fresh_[i], -1)) continue;
            const bool is_square = flow_.nodes[i].kind == Kind::square;
            weight += !is_square ? gate_weight : machine_.squarers > 0 ? squarer_weight : 0;
        }
        for (const int signal : used) destinations_[signal].clear();
        for (const std::vector<int>& occupants : occupants_)
            weight += occupants.empty() ? 0 : register_weight;
        return weight;
    }

    const Dataflow& flow_;
    const ChainedMachine& machine_;
    int size_;
    std::mt19937_64 generator_;
    Wiring wiring_;
    std::unordered_map<Signal, int, SignalHash> known_;

    // Of the choices that were last looked at.
    /// By node: the clock in which it is ready, and the last in which it is read.
    std::vector<std::pair<int, int>> lives_;
    /// By register.
    std::vector<std::vector<int>> occupants_{1};
    /// By node: its signal in the clock in which it is ready.
    std::vector<int> fresh_;
    /// By signal.
    std::vector<std::vector<int>> destinations_;
};

}  // namespace

Wiring bind_chained(const Dataflow& flow, const ChainedMachine& machine, LoopSchedule& schedule) {
    return ChainedBinder(flow, machine).run(schedule);
}

}  // namespace gfsim::arch
