// Algorithms 3, 4, 5, 7 and 7a of Reyhani-Masoleh and Hasan, which walk the ones of the products
// beta^(1 + 2^j).
#include "arith/software/basis_tables.hpp"
#include "arith/software/coordinates.hpp"

namespace gfsim::arith::software {
namespace {

using Differences = std::vector<std::vector<int>>;

std::int64_t stored_bits(const Differences& delta_w, int m) {
    std::int64_t entries = 0;
    for (const std::vector<int>& row : delta_w) entries += std::ssize(row);
    return entries * ceil_log2(m);
}

/// Multiplies in every lane. With one lane this is Algorithm 3, 7 or 7a; with several, Algorithm 5.
template <typename Word>
class LaneProduct {
public:
    using Element = Coordinates<Word>;

    LaneProduct(int m, int type, int lanes)
        : m_(m),
          is_type_one_(type == 1),
          is_traced_(lanes == 1),
          delta_w_(BasisTables(m, type).delta_w),
          s_a_(m, lanes),
          s_b_(s_a_),
          t_a_(s_a_),
          t_b_(s_a_),
          r_(s_a_) {
        // For even m the last product equals its own rotation by m / 2, so half of its ones
        // suffice. For type 1 it is the unit, and a parity replaces it.
        if (is_type_one_) {
            delta_w_.pop_back();
        } else if (m % 2 == 0) {
            delta_w_.back().resize(delta_w_.back().size() / 2);
        }
    }

    std::string variant() const {
        return m_ % 2 != 0 ? "Algorithm 3" : is_type_one_ ? "Algorithm 7a" : "Algorithm 7";
    }
    std::int64_t memory_bits() const { return stored_bits(delta_w_, m_); }

    void operator()(Element& c, const Element& a, const Element& b) {
        c.assign_and(a, b);
        c.rotate_up(1);
        s_a_.assign(a);
        s_b_.assign(b);
        trace([&] {
            return Step{{{"j", 0}}, {{"S_A", a.bits()}, {"S_B", b.bits()}, {"C", c.bits()}}};
        });
        for (int j = 1; j <= std::ssize(delta_w_); ++j) {
            form_cross_terms(j, a, b);
            accumulate(j, c);
        }
        if (!is_type_one_) return;
        s_a_.rotate_down(1);
        r_.assign_and(s_a_, b);
        const bool adds_unit = r_.parity();
        if (adds_unit) c.complement();
        trace([&] { return Step{{{"f", adds_unit}}, {{"C", c.bits()}}}; });
    }

private:
    template <typename MakeStep>
    void trace(MakeStep make_step) const {
        if (is_traced_) Word::trace(make_step);
    }

    void form_cross_terms(int j, const Element& a, const Element& b) {
        s_a_.rotate_down(1);
        s_b_.rotate_down(1);
        t_a_.assign_and(a, s_b_);
        t_b_.assign_and(b, s_a_);
        r_.assign_sum(t_a_, t_b_);
        trace([&] {
            return Step{{{"j", j}},
                        {{"S_A", s_a_.bits()},
                         {"S_B", s_b_.bits()},
                         {"T_A", t_a_.bits()},
                         {"T_B", t_b_.bits()},
                         {"R", r_.bits()}}};
        });
    }

    void accumulate(int j, Element& c) {
        const std::vector<int>& row = delta_w_[j - 1];
        for (int k = 1; k <= std::ssize(row); ++k) {
            const int delta = Word::look_up(row, k - 1);
            r_.rotate_up(delta);
            c.add(r_);
            trace([&] {
                return Step{{{"j", j}, {"k", k}, {"delta_w", delta}},
                            {{"R", r_.bits()}, {"C", c.bits()}}};
            });
        }
    }

    int m_;
    bool is_type_one_;
    bool is_traced_;
    Differences delta_w_;
    Element s_a_;
    Element s_b_;
    Element t_a_;
    Element t_b_;
    Element r_;
};

template <typename Word>
class Efficient final : public NormalMultiplier<Word> {
public:
    explicit Efficient(const Parameters& parameters)
        : NormalMultiplier<Word>(parameters.m), lane_product_(parameters.m, parameters.type, 1) {}

    std::string variant() const override { return lane_product_.variant(); }
    std::int64_t memory_bits() const override { return lane_product_.memory_bits(); }
    void multiply() override { lane_product_(this->c_, this->a_, this->b_); }

private:
    LaneProduct<Word> lane_product_;
};

/// GF(2^(m1 m2)) over GF(2^m2), with one lane for each subfield coordinate.
template <typename Word>
class Composite final : public NormalMultiplier<Word> {
public:
    explicit Composite(const Parameters& parameters)
        : NormalMultiplier<Word>(parameters.m2, parameters.m1),
          m1_(parameters.m1),
          delta_w_(BasisTables(m1_, parameters.type1).delta_w),
          lane_product_(parameters.m2, parameters.type2, m1_),
          t_a_(this->a_),
          t_b_(t_a_),
          r_(t_a_) {}

    std::string variant() const override { return "Algorithms 4 and 5"; }
    std::int64_t memory_bits() const override {
        return stored_bits(delta_w_, m1_) + lane_product_.memory_bits();
    }

    void multiply() override {
        auto& c = this->c_;
        lane_product_(c, this->a_, this->b_);
        Word::trace([&] { return Step{{{"j", 0}}, {{"C", c.bits()}}}; });
        for (int j = 1; j <= std::ssize(delta_w_); ++j) {
            t_a_.assign_sum(this->a_, this->a_, j);
            t_b_.assign_sum(this->b_, this->b_, j);
            lane_product_(r_, t_a_, t_b_);
            int position = 0;
            for (std::size_t k = 0; k < delta_w_[j - 1].size(); ++k) {
                position += Word::look_up(delta_w_[j - 1], k);
                c.add(r_, m1_ - position);
            }
            Word::trace([&] {
                return Step{{{"j", j}},
                            {{"T_A", t_a_.bits()},
                             {"T_B", t_b_.bits()},
                             {"R", r_.bits()},
                             {"C", c.bits()}}};
            });
        }
    }

private:
    int m1_;
    Differences delta_w_;
    LaneProduct<Word> lane_product_;
    Coordinates<Word> t_a_;
    Coordinates<Word> t_b_;
    Coordinates<Word> r_;
};

}  // namespace

std::unique_ptr<Multiplier> make_efficient(const Parameters& parameters, bool counting) {
    return make_multiplier<Efficient>(parameters, counting);
}

std::unique_ptr<Multiplier> make_composite(const Parameters& parameters, bool counting) {
    return make_multiplier<Composite>(parameters, counting);
}

}  // namespace gfsim::arith::software
