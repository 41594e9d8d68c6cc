// Algorithms 1, 2 and 6 of Reyhani-Masoleh and Hasan, which walk the sequence F.
#include "arith/software/basis_tables.hpp"
#include "arith/software/coordinates.hpp"

namespace gfsim::arith::software {
namespace {

/// One coordinate at a time, as in IEEE 1363.
template <typename Word>
class BitLevel final : public NormalMultiplier<Word> {
public:
    explicit BitLevel(const Parameters& parameters)
        : NormalMultiplier<Word>(parameters.m),
          m_(parameters.m),
          f_(BasisTables(m_, parameters.type).f) {}

    std::string variant() const override { return "Algorithm 1"; }
    std::int64_t memory_bits() const override { return std::ssize(f_) * ceil_log2(m_); }

    void multiply() override {
        auto& c = this->c_;
        const int p = static_cast<int>(f_.size()) + 1;
        c.clear();
        // After m rotations the operands are back in place.
        for (int i = 0; i < m_; ++i) {
            for (int n = 1; n <= p - 2; ++n) {
                const Word term = this->a_.coordinate(Word::look_up(f_, n)) &
                                  this->b_.coordinate(Word::look_up(f_, p - n - 1));
                if (term.value != 0) c.flip(i);
            }
            Word::trace([&] {
                return Step{{{"i", i}},
                            {{"A", this->a_.bits()}, {"B", this->b_.bits()}, {"C", c.bits()}}};
            });
            this->a_.rotate_down(1);
            this->b_.rotate_down(1);
        }
    }

private:
    int m_;
    std::vector<int> f_;
};

/// All coordinates at once.
template <typename Word>
class VectorLevel final : public NormalMultiplier<Word> {
public:
    explicit VectorLevel(const Parameters& parameters)
        : NormalMultiplier<Word>(parameters.m),
          m_(parameters.m),
          p_(m_ * parameters.type + 1),
          is_even_type_(parameters.type % 2 == 0),
          s_a_(m_),
          s_b_(m_),
          r_(m_) {
        const BasisTables tables(m_, parameters.type);
        delta_f_ = tables.delta_f;
        if (is_even_type_) {
            // The second half mirrors the first.
            delta_f_.resize((p_ - 1) / 2);
            return;
        }
        for (int n = 1; n <= p_ - 2; ++n) {
            const int previous = n == 1 ? 0 : tables.f[p_ - n];
            delta_f_prime_.push_back(wrap(tables.f[p_ - n - 1] - previous, m_));
        }
    }

    std::string variant() const override { return is_even_type_ ? "Algorithm 2" : "Algorithm 6"; }
    std::int64_t memory_bits() const override {
        return (std::ssize(delta_f_) + std::ssize(delta_f_prime_)) * ceil_log2(m_);
    }

    void multiply() override {
        s_a_.assign(this->a_);
        s_b_.assign(this->b_);
        this->c_.clear();
        Word::trace([&] {
            return Step{{{"n", 0}},
                        {{"S_A", s_a_.bits()}, {"S_B", s_b_.bits()}, {"C", this->c_.bits()}}};
        });
        if (is_even_type_) {
            multiply_even_type();
        } else {
            multiply_odd_type();
        }
    }

private:
    void multiply_even_type() {
        for (int n = 1; n <= p_ - 2; ++n) {
            const bool is_mirrored = 2 * n > p_;
            const int stored = Word::look_up(delta_f_, is_mirrored ? p_ - 2 - n : n - 1);
            const int delta = is_mirrored && stored != 0 ? m_ - stored : stored;
            accumulate(n, delta);
            s_b_.rotate_down(delta);
        }
    }

    void multiply_odd_type() {
        s_b_.rotate_down(m_ / 2);
        r_.assign_and(s_a_, s_b_);
        const bool adds_unit = r_.parity();
        s_b_.assign(this->b_);
        for (int n = 1; n <= p_ - 2; ++n) {
            s_b_.rotate_down(Word::look_up(delta_f_prime_, n - 1));
            accumulate(n, Word::look_up(delta_f_, n - 1));
        }
        if (adds_unit) this->c_.complement();
        Word::trace([&] { return Step{{{"f", adds_unit}}, {{"C", this->c_.bits()}}}; });
    }

    void accumulate(int n, int delta) {
        s_a_.rotate_down(delta);
        r_.assign_and(s_a_, s_b_);
        this->c_.add(r_);
        Word::trace([&] {
            return Step{{{"n", n}, {"delta_F", delta}},
                        {{"S_A", s_a_.bits()},
                         {"S_B", s_b_.bits()},
                         {"R", r_.bits()},
                         {"C", this->c_.bits()}}};
        });
    }

    int m_;
    int p_;
    bool is_even_type_;
    std::vector<int> delta_f_;
    /// F(p - n) - F(p - n + 1), with F(p) = 0.
    std::vector<int> delta_f_prime_;
    Coordinates<Word> s_a_;
    Coordinates<Word> s_b_;
    Coordinates<Word> r_;
};

}  // namespace

std::unique_ptr<Multiplier> make_bit_level(const Parameters& parameters, bool counting) {
    return make_multiplier<BitLevel>(parameters, counting);
}

std::unique_ptr<Multiplier> make_vector_level(const Parameters& parameters, bool counting) {
    return make_multiplier<VectorLevel>(parameters, counting);
}

}  // namespace gfsim::arith::software
