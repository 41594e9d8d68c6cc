#include "circuit/verify/multilinearity.hpp"

#include <fmt/core.h>

#include "circuit/driver.hpp"
#include "circuit/verify/cancelling_algebra.hpp"
#include "circuit/verify/unrolling.hpp"

namespace gfsim::circuit {
namespace terms {
namespace {

constexpr const char* never_done = "done never rises";

template <typename Algebra>
class Argument {
public:
    Argument(const Block& top, const FlatNetlist& flat, Algebra& algebra)
        : top_(top), algebra_(algebra), unrolling_(flat, algebra), driver_(top, unrolling_) {}

    Multilinearity make(std::int64_t max_latency_cycles) {
        driver_.reset();
        const State after_reset = unrolling_.state();
        load();
        for (; !driver_.has_ended(); ++latency_) {
            if (latency_ == max_latency_cycles) return {never_done};
            idle(true);
        }
        if (const std::string alone = obstacle(); !alone.empty())
            return {alone, has_ended() ? latency_ : -1};

        const bool overlaps = top_.protocol.edges_to_next_load(latency_) <= latency_;
        // This comes first, since failing from any state can use up the work that is allowed.
        if constexpr (std::same_as<Algebra, CancellingAlgebra>) {
            if (top_.protocol.interval_cycles && !overlaps && from_each_idle_state(after_reset))
                return {.latency_cycles = latency_, .first_stands_apart = true};
        }
        std::string later = from_any_state();
        if (later.empty()) later = soon_after_reset(after_reset);
        if (later.empty()) return {"", latency_};
        if (overlaps) return {"with other operations in flight, " + later, latency_};
        if constexpr (std::same_as<Algebra, CancellingAlgebra>) {
            if (!top_.protocol.interval_cycles && from_each_idle_state(after_reset))
                return {.latency_cycles = latency_, .first_stands_apart = true};
        }
        return {"a later operation may depend on what an earlier one has left in the registers",
                latency_};
    }

private:
    using State = typename Unrolling<Algebra>::State;

    void set_operands(bool are_loaded, bool are_held) {
        for (int operand = 0; const Ports::Data& port : driver_.ports().operands) {
            are_loaded || (are_held && port.is_held) ? unrolling_.set_operand(port.index, operand)
                                                     : unrolling_.forget_input(port.index);
            ++operand;
        }
        if (driver_.ports().noise != Ports::none) unrolling_.forget_input(driver_.ports().noise);
    }

    void load() {
        set_operands(true, true);
        driver_.load();
        set_operands(false, true);
    }

    /// The inputs may be other in every clock.
    void idle(bool are_held) {
        driver_.edge(false);
        set_operands(false, are_held);
    }

    bool has_ended() { return driver_.ports().end == Ports::none || driver_.end_level() == one; }

    std::string obstacle() {
        if (!has_ended())
            return fmt::format("after edge {}, done may depend on the operands or on stale state",
                               latency_);
        for (const Ports::Data& result : driver_.ports().results) {
            for (int bit = 0; bit < result.width; ++bit) {
                if ((unrolling_.output(result.index, bit) & anything) == 0) continue;
                return fmt::format("{}[{}] may not be {} in the operands", result.name, bit,
                                   driver_.ports().operands.size() == 2 ? "bilinear" : "linear");
            }
        }
        return "";
    }

    /// With any loads that keep the interval. A result that then holds nothing of theirs is the one
    /// that it is alone.
    std::string from_any_state() {
        unrolling_.forget_state();
        set_operands(false, false);
        for (int edge = 1; edge < top_.protocol.interval_cycles.value_or(0); ++edge) idle(false);
        return load_among_others();
    }

    /// The first load need not wait for the interval. The last of these states is one of those
    /// above, so both cases have one function.
    std::string soon_after_reset(const State& after_reset) {
        const int interval = top_.protocol.interval_cycles.value_or(1);
        if (interval == 1) return "";
        State resting = only(after_reset, one);
        State any = resting;
        for (int edge = 1; edge < interval; ++edge)
            weaken(any, resting = after_idle_clock(resting));
        unrolling_.set_state(any);
        return load_among_others();
    }

    std::string load_among_others() {
        const std::optional<int> interval = top_.protocol.interval_cycles;
        load();
        for (std::int64_t edge = 1; edge <= latency_; ++edge) {
            if (!interval && may_have_ended()) return "done may rise early";
            if (interval && edge >= *interval) driver_.offer(anything);
            idle(true);
        }
        driver_.offer(false);
        return obstacle();
    }

    bool may_have_ended() {
        return driver_.ports().end != Ports::none && driver_.end_level() != zero;
    }

    /// For a block that takes no load while it is busy. `later` stands for the state after the load
    /// edge of every operation but the first, and is weakened until a run leads to nothing new.
    bool from_each_idle_state(const State& after_reset) {
        State first;
        add_loads_after(after_reset, first);
        if (!ends_well_from(first)) return false;
        State later;
        add_loads_after(unrolling_.state(), later);
        do {
            if (!ends_well_from(later)) return false;
        } while (add_loads_after(unrolling_.state(), later));
        return true;
    }

    /// Runs on until the next operation may be loaded.
    bool ends_well_from(const State& loaded) {
        unrolling_.set_state(loaded);
        set_operands(false, true);
        for (std::int64_t edge = 0; edge < latency_; ++edge) {
            if (may_have_ended()) return false;
            idle(true);
        }
        if (!obstacle().empty()) return false;
        for (auto edge = latency_ + 1; edge < top_.protocol.edges_to_next_load(latency_); ++edge)
            idle(false);
        return true;
    }

    /// After any number of idle clocks: the first few one by one, and the rest together.
    bool add_loads_after(const State& state, State& loaded) {
        constexpr int separate_clocks = 16;
        State resting = only(state, one);
        bool has_changed = false;
        for (int clock = 0; clock <= separate_clocks; ++clock) {
            while (clock == separate_clocks && weaken(resting, after_idle_clock(resting))) {
            }
            unrolling_.set_state(resting);
            load();
            const State now = only(unrolling_.state(), anything - 1);
            if (loaded.empty()) loaded = now;
            has_changed |= weaken(loaded, now);
            resting = after_idle_clock(resting);
        }
        return has_changed;
    }

    State after_idle_clock(const State& state) {
        unrolling_.set_state(state);
        set_operands(false, false);
        idle(false);
        return only(unrolling_.state(), one);
    }

    /// Flip-flops with other kinds of term become unknown.
    State only(State state, Terms kept) {
        for (auto& value : state) {
            if ((algebra_.terms_of(value) & ~kept) != 0) value = algebra_.unknown();
        }
        return state;
    }

    /// Forgets whatever is not the same in the other, and says whether there was any.
    bool weaken(State& state, const State& other) {
        bool has_changed = false;
        for (std::size_t i = 0; i < state.size(); ++i) {
            if ((algebra_.terms_of(state[i]) & anything) != 0 ||
                algebra_.terms_of(algebra_.gate(GateKind::xor2, state[i], other[i], {})) == zero)
                continue;
            state[i] = algebra_.unknown();
            has_changed = true;
        }
        return has_changed;
    }

    const Block& top_;
    Algebra& algebra_;
    Unrolling<Algebra> unrolling_;
    Driver<Unrolling<Algebra>> driver_;
    std::int64_t latency_ = 0;
};

}  // namespace
}  // namespace terms

std::optional<std::int64_t> show_function_of_operands(const Block& top, const FlatNetlist& flat,
                                                      std::int64_t max_latency_cycles) {
    terms::AnyDegreeAlgebra kinds;
    const Multilinearity shape = terms::Argument(top, flat, kinds).make(max_latency_cycles);
    return shape.obstacle.empty() ? std::optional(shape.latency_cycles) : std::nullopt;
}

Multilinearity show_multilinear(const Block& top, const FlatNetlist& flat,
                                std::int64_t max_latency_cycles) {
    const std::size_t operands = Ports(top).operands.size();
    if (operands == 0 || operands > 2) return {"the block does not have one or two operands"};
    terms::KindAlgebra kinds;
    Multilinearity quick = terms::Argument(top, flat, kinds).make(max_latency_cycles);
    if (quick.obstacle.empty() || quick.obstacle == terms::never_done) return quick;
    try {
        terms::CancellingAlgebra expressions;
        Multilinearity thorough = terms::Argument(top, flat, expressions).make(max_latency_cycles);
        if (!thorough.obstacle.empty()) thorough.suspects = expressions.rare_events();
        return thorough;
    } catch (const std::length_error&) {
        quick.obstacle += ", and the circuit is too large to look for terms that cancel";
        return quick;
    }
}

}  // namespace gfsim::circuit
