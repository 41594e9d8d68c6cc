#include "arch/programs/pairing_program.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

namespace gfsim::arch {
namespace {

/// c0 + c1·s + c2·t + c3·st
using Quartic = std::array<LinearForm, 4>;
using Writes = std::map<std::string, LinearForm>;

LinearForm plain(const std::string& name) {
    return {{name, 0}};
}

Quartic plain_quartic(const std::string& prefix) {
    return {plain(prefix + "0"), plain(prefix + "1"), plain(prefix + "2"), plain(prefix + "3")};
}

LinearForm operator+(const LinearForm& a, const LinearForm& b) {
    LinearForm total;
    std::ranges::set_symmetric_difference(a, b, std::inserter(total, total.end()));
    return total;
}

Quartic operator+(const Quartic& a, const Quartic& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

LinearForm square(const LinearForm& form) {
    LinearForm squared;
    for (const auto& [name, squarings] : form) squared.emplace(name, squarings + 1);
    return squared;
}

/// What squaring does to the basis {1, s, t, st}, some number of times. Its period is 4.
Quartic square_basis(Quartic c, int times) {
    for (int i = 0; i < times % 4; ++i) c = {c[0] + c[1] + c[3], c[1] + c[2], c[2] + c[3], c[3]};
    return c;
}

Quartic square(Quartic c, int times = 1) {
    for (LinearForm& coordinate : c) {
        for (int i = 0; i < times; ++i) coordinate = square(coordinate);
    }
    return square_basis(c, times);
}

/// C^(q²), which inverts whatever has been raised to q² - 1.
Quartic conjugate(const Quartic& c) {
    return square_basis(c, 2);
}

Quartic times_t(const Quartic& c) {
    return {c[3], c[2] + c[3], c[0] + c[2], c[1] + c[3]};
}

/// Each coordinate of `registers` must be a plain signal.
Writes store(const Quartic& registers, const Quartic& value) {
    Writes writes;
    for (int i = 0; i < 4; ++i) writes[registers[i].begin()->first] = value[i];
    return writes;
}

/// The operands of the CA unit, which gives C·(w + zs + et).
struct Sparse {
    Quartic c;
    LinearForm w;
    LinearForm z;
    bool e = false;
};

/// A job for a unit of the base field, and what is written when that is done.
struct Job {
    std::string unit;
    Writes ports;
    Writes writes;
};

class ProgramWriter {
public:
    explicit ProgramWriter(const Params& p)
        : p_(p), m_(p.integer("m")), is_short_(p.integer("algorithm") == 2) {}

    PairingProgram write() {
        initialise();
        miller_loop();
        phase_ = "final_exponentiation";
        if (p_.flag("lean")) {
            lean_first_power();
        } else {
            first_power();
        }
        if (is_short_) second_power();
        program_.steps.push_back({.finishes = true});
        return std::move(program_);
    }

private:
    void initialise() {
        const int b = p_.integer("b");
        if (is_short_) {
            add_step({{"alpha", square(alpha_) + one_},
                      {"beta", square(beta_) + one_},
                      {"u", u_ + constant(b + 1)},
                      {"v", v_ + one_}});
        } else {
            add_step({{"alpha", square(square(alpha_))},
                      {"beta", square(square(beta_))},
                      {"u", square(v_) + square(u_) + constant(b + (m_ - 1) / 2)},
                      {"v", square(v_) + one_}});
        }
    }

    /// Each pass is C ← C²·(w + zs + t). Multiplier 1 works a pass ahead, on θ = α·v.
    void miller_loop() {
        const LinearForm delta = constant(is_short_ ? 1 : 0);
        const LinearForm w = beta_ + plain("theta") + u_;
        const LinearForm z = alpha_ + v_ + delta;
        const Job next_theta{"multiplier_1",
                             {{"a", square(square(alpha_))}, {"b", v_ + one_}},
                             {{"theta", plain("multiplier_1")}}};
        const auto advancing = [&](Writes writes) {
            writes.insert({{"alpha", square(square(alpha_))},
                           {"beta", square(square(beta_))},
                           {"u", u_ + v_ + delta},
                           {"v", v_ + one_}});
            return writes;
        };

        // The first pass has C = 1, which leaves the CA unit free to form the first θ.
        add_round({{alpha_}, v_}, advancing(store(c_, {o_[0] + beta_ + u_, z, one_})), next_theta);
        const Sparse pass{square(c_), w, z, true};
        const int passes = is_short_ ? (m_ + 1) / 2 : m_;
        add_loop("pass", passes - 2,
                 [&] { add_round(pass, advancing(store(c_, o_)), next_theta); });
        add_round(pass, store(c_, o_));
        if (is_short_)
            add_round({c_, w + square(alpha_) + v_ + one_, z + one_, true}, store(c_, o_));
    }

    /// C ← C^(q² - 1) = conj(C²)·(α + β + βs)/(α² + αβ + β²), where α + βs = C·conj(C).
    void first_power() {
        const LinearForm product = plain("multiplier_2");
        add_norm();
        add_job(second_norm("multiplier_2"));
        add_inversion();
        add_job({"multiplier_2", {{"a", u_}, {"b", alpha_ + beta_}}, {{"alpha", product}}});
        add_job({"multiplier_2", {{"a", u_}, {"b", beta_}}, {{"beta", product}}});
        add_round({conjugate(square(c_)), alpha_, beta_}, store(c_, o_));
    }

    /// The same without multiplier 2: the division comes last, and is done by the CA unit.
    void lean_first_power() {
        add_norm();
        add_round({conjugate(square(c_)), alpha_ + beta_, beta_}, store(c_, o_),
                  second_norm("multiplier_1"));
        add_inversion();
        add_round({c_, u_}, store(c_, o_));
    }

    void add_norm() {
        add_round({c_, c_[2], c_[3]}, {{"alpha", o_[0] + square(c_[0] + c_[1] + c_[3])},
                                       {"beta", o_[1] + square(c_[1] + c_[2])}});
    }

    Job second_norm(const std::string& unit) const {
        return {unit, {{"a", alpha_}, {"b", beta_}}, {{"u", plain(unit) + square(alpha_ + beta_)}}};
    }

    void add_inversion() {
        add_job({"inverter", {{"a", u_}}, {{"u", plain("inverter")}}});
        program_.steps.back().phase = "inversion";
        program_.steps.end()[-2].phase = "inversion";
    }

    /// C ← σ(C^r)·y·conj(σ(y)), with r = 2^((m+1)/2) and σ the q-th power. y is C if the curve has
    /// q + 1 + r points, and conj(C) if it has q + 1 - r. A full product takes two rounds.
    void second_power() {
        const bool has_more_points = (m_ % 8 == 1 || m_ % 8 == 7) == (p_.integer("b") == 0);
        const Quartic y = has_more_points ? c_ : conjugate(c_);
        const Quartic factor = conjugate(square_basis(y, m_));
        const Quartic w{alpha_, beta_, u_, v_};
        add_round({factor, y[2], y[3]}, store(w, times_t(o_)));
        add_round({factor, y[0], y[1]}, store(w, w + o_));
        program_.steps.back().strobes.insert("clear_count");

        const int squarings = (m_ + 1) / 2;
        const int per_clock = std::min(p_.integer("squarers"), squarings);
        add_loop("squaring", squarings / per_clock,
                 [&] { add_step(store(c_, square(c_, per_clock))); });
        if (squarings % per_clock != 0) add_step(store(c_, square(c_, squarings % per_clock)));

        const Quartic half = plain_quartic("y_");
        add_round({square_basis(c_, m_), u_, v_}, store(half, times_t(o_)));
        add_round({square_basis(c_, m_), alpha_, beta_}, store(c_, half + o_));
    }

    void add_loop(const std::string& label, int repeats, const std::function<void()>& add_body) {
        if (repeats == 0) return;
        const std::size_t first = program_.steps.size();
        add_body();
        if (repeats == 1) return;
        program_.steps[first].label = label;
        program_.counts["last_" + label] = repeats - 1;
        Step& last = program_.steps.back();
        last.strobes.insert("count");
        last.branches = {{"last_" + label, next_label_ = "after_" + label}};
        last.next = label;
    }

    /// A clock to load, the CA unit's steps, and a clock to write back. C and e stay selected.
    void add_round(const Sparse& sparse, const Writes& writes,
                   const std::optional<Job>& beside = {}) {
        Writes held;
        for (int i = 0; i < 4; ++i) held[fmt::format("ca_c{}", i)] = sparse.c[i];
        const auto add_holding_step = [&]() -> Step& {
            Step& step = add_step(held);
            if (sparse.e) step.strobes.insert("ca_e");
            step.busy = {"ca"};
            return step;
        };

        Step& load = add_holding_step();
        load.busy.clear();
        if (p_.integer("overhead") > 2) load.awaits = {"rested"};
        start(load, {"ca", {{"w", sparse.w}, {"z", sparse.z}}});
        if (beside) {
            start(load, *beside);
            finish(add_holding_step(), *beside);
        }
        // Three lanes take twice as long as multiplier 1, whose product cannot wait for them.
        const bool end_together = beside && p_.integer("lanes") == 6;
        finish(end_together ? program_.steps.back() : add_holding_step(), {"ca", {}, writes});
    }

    void add_job(const Job& job) {
        start(add_step({}), job);
        finish(add_step({}), job);
    }

    void start(Step& step, const Job& job) {
        step.strobes.insert(job.unit);
        for (const auto& [port, form] : job.ports) step.moves[job.unit + "_" + port] = source(form);
    }

    void finish(Step& step, const Job& job) {
        step.awaits.insert(job.unit);
        step.busy.insert(job.unit);
        for (const auto& [target, form] : job.writes) step.moves[target] = source(form);
    }

    Step& add_step(const Writes& moves) {
        Step step{.label = std::exchange(next_label_, ""), .phase = phase_};
        for (const auto& [target, form] : moves) step.moves[target] = source(form);
        return program_.steps.emplace_back(std::move(step));
    }

    /// Equal forms get the same name, and so share an input of a multiplexer.
    std::string source(const LinearForm& form) {
        std::vector<std::string> terms;
        for (const auto& [name, squarings] : form)
            terms.push_back(fmt::format("{}^2^{}", name, squarings));
        return program_.sources.emplace(boost::join(terms, " + "), form).first->first;
    }

    LinearForm constant(int value) const { return value % 2 == 1 ? one_ : LinearForm{}; }

    const Params& p_;
    int m_;
    /// Algorithm 2, with half as many passes.
    bool is_short_;
    PairingProgram program_;
    std::string phase_ = "loop";
    std::string next_label_;

    const LinearForm one_ = plain("one");
    const LinearForm alpha_ = plain("alpha");
    const LinearForm beta_ = plain("beta");
    const LinearForm u_ = plain("u");
    const LinearForm v_ = plain("v");
    const Quartic c_ = plain_quartic("c_");
    const Quartic o_ = plain_quartic("o");
};

}  // namespace

PairingProgram pairing_program(const Params& params) {
    return ProgramWriter(params).write();
}

}  // namespace gfsim::arch
