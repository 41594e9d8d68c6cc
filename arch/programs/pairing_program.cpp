#include "arch/programs/pairing_program.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace gfsim::arch {
namespace {

/// c0 + c1·s + c2·t + c3·st
using Quartic = std::array<Term, 4>;

Quartic operator+(const Quartic& a, const Quartic& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

/// What squaring does to the basis {1, s, t, st}, some number of times. Its period is 4.
Quartic square_basis(Quartic c, int times) {
    for (int i = 0; i < times % 4; ++i) c = {c[0] + c[1] + c[3], c[1] + c[2], c[2] + c[3], c[3]};
    return c;
}

Quartic square(Quartic c, int times = 1) {
    for (Term& coordinate : c) {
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

/// Each coordinate of `registers` must be a register's plain value.
Assignments store(const Quartic& registers, const Quartic& value) {
    Assignments writes;
    for (int i = 0; i < 4; ++i)
        writes[registers[i].formula->operation(registers[i].index).source] = value[i];
    return writes;
}

/// The operands of the CA unit, which gives C·(w + zs + et).
struct Sparse {
    Quartic c;
    Term w;
    Term z;
    bool e = false;
};

/// Assignments with one product or inverse, and the unit that computes it.
struct Job {
    std::string unit;
    Assignments writes;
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
        const Term delta = constant(is_short_ ? 1 : 0);
        const Term w = beta_ + f_.read("theta") + u_;
        const Term z = alpha_ + v_ + delta;
        const Job next_theta{"multiplier_1", {{"theta", square(square(alpha_)) * (v_ + one_)}}};
        const auto advancing = [&](Assignments writes) {
            writes.insert({{"alpha", square(square(alpha_))},
                           {"beta", square(square(beta_))},
                           {"u", u_ + v_ + delta},
                           {"v", v_ + one_}});
            return writes;
        };

        // The first pass has C = 1, which leaves the CA unit free to form the first θ.
        add_round({{alpha_, zero_, zero_, zero_}, v_, zero_},
                  advancing(store(c_, {o_[0] + beta_ + u_, z, one_, zero_})), next_theta);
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
        add_norm();
        add_job(second_norm("multiplier_2"));
        add_inversion();
        add_job({"multiplier_2", {{"alpha", u_ * (alpha_ + beta_)}}});
        add_job({"multiplier_2", {{"beta", u_ * beta_}}});
        add_round({conjugate(square(c_)), alpha_, beta_}, store(c_, o_));
    }

    /// The same without multiplier 2: the division comes last, and is done by the CA unit.
    void lean_first_power() {
        add_norm();
        add_round({conjugate(square(c_)), alpha_ + beta_, beta_}, store(c_, o_),
                  second_norm("multiplier_1"));
        add_inversion();
        add_round({c_, u_, zero_}, store(c_, o_));
    }

    void add_norm() {
        add_round({c_, c_[2], c_[3]}, {{"alpha", o_[0] + square(c_[0] + c_[1] + c_[3])},
                                       {"beta", o_[1] + square(c_[1] + c_[2])}});
    }

    Job second_norm(const std::string& unit) const {
        return {unit, {{"u", alpha_ * beta_ + square(alpha_ + beta_)}}};
    }

    void add_inversion() {
        add_job({"inverter", {{"u", inverse(u_)}}});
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

        const Quartic half = read_quartic("y_");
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
    void add_round(const Sparse& sparse, const Assignments& writes,
                   const std::optional<Job>& beside = {}) {
        Assignments held;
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
        add_moves(load, {{"ca_w", sparse.w}, {"ca_z", sparse.z}});
        load.strobes.insert("ca");
        if (beside) {
            start(load, *beside);
            finish(add_holding_step(), *beside);
        }
        // Three lanes take twice as long as multiplier 1, whose product cannot wait for them.
        const bool end_together = beside && p_.integer("lanes") == 6;
        finish(end_together ? program_.steps.back() : add_holding_step(), {"ca", writes});
    }

    void add_job(const Job& job) {
        start(add_step({}), job);
        finish(add_step({}), job);
    }

    void start(Step& step, const Job& job) {
        step.strobes.insert(job.unit);
        for (char port = 'a'; const LinearForm& form : around_unit(job.writes, job.unit).operands)
            step.moves[fmt::format("{}_{}", job.unit, port++)] = source(form);
    }

    void finish(Step& step, const Job& job) {
        step.awaits.insert(job.unit);
        step.busy.insert(job.unit);
        add_moves(step, job.writes, job.unit);
    }

    void add_moves(Step& step, const Assignments& moves, const std::string& unit = "") {
        for (const auto& [target, form] : around_unit(moves, unit).assignments)
            step.moves[target] = source(form);
    }

    Step& add_step(const Assignments& moves) {
        Step step{.label = std::exchange(next_label_, ""), .phase = phase_};
        add_moves(step, moves);
        return program_.steps.emplace_back(std::move(step));
    }

    /// Equal forms get the same name, and so share an input of a multiplexer.
    std::string source(const LinearForm& form) {
        std::vector<std::string> terms;
        for (const auto& [name, squarings] : form)
            terms.push_back(fmt::format("{}^2^{}", name, squarings));
        return program_.sources.emplace(boost::join(terms, " + "), form).first->first;
    }

    Term constant(int value) const { return value % 2 == 1 ? one_ : zero_; }

    Quartic read_quartic(const std::string& prefix) {
        return {f_.read(prefix + "0"), f_.read(prefix + "1"), f_.read(prefix + "2"),
                f_.read(prefix + "3")};
    }

    const Params& p_;
    int m_;
    /// Algorithm 2, with half as many passes.
    bool is_short_;
    PairingProgram program_;
    std::string phase_ = "loop";
    std::string next_label_;

    Formula f_;
    const Term zero_ = f_.read("zero");
    const Term one_ = f_.read("one");
    const Term alpha_ = f_.read("alpha");
    const Term beta_ = f_.read("beta");
    const Term u_ = f_.read("u");
    const Term v_ = f_.read("v");
    const Quartic c_ = read_quartic("c_");
    /// The CA unit's result.
    const Quartic o_ = read_quartic("o");
};

}  // namespace

PairingProgram pairing_program(const Params& params) {
    return ProgramWriter(params).write();
}

}  // namespace gfsim::arch
