#include "circuit/verify/cancelling_algebra.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

namespace gfsim::circuit::terms {
namespace {

constexpr std::size_t max_nodes = std::size_t{1} << 26;
/// In monomials that are looked at: for one net, and for all that came to nothing.
constexpr std::int64_t max_work = 1 << 20;
constexpr std::int64_t max_wasted_work = 1 << 27;

/// The kinds of term that the samples show, without the constant.
Terms seen_in(const CancellingAlgebra::Samples& f) {
    if (((f[2] ^ f[3] ^ f[4] ^ f[5]) | (f[1] ^ f[3] ^ f[6] ^ f[7])) != 0 ||
        (f[0] != 0 && ~f[0] != 0))
        return anything;
    return (f[1] != f[0] ? in_first : 0) | (f[2] != f[0] ? in_second : 0) |
           ((f[0] ^ f[1] ^ f[2] ^ f[3]) != 0 ? in_both : 0);
}

}  // namespace

CancellingAlgebra::Value CancellingAlgebra::inverse(Value value) {
    value.literal ^= 1;
    for (std::uint64_t& lanes : value.samples) lanes = ~lanes;
    return value;
}

CancellingAlgebra::Value CancellingAlgebra::operand_bit(int operand, int bit) {
    Value& value = operand_bits_[{operand, bit}];
    if (value.literal != 0) return value;
    const std::uint64_t x = generator_();
    const std::uint64_t y = generator_();
    value.samples =
        operand == 0 ? Samples{0, x, 0, x, y, x ^ y, x, x} : Samples{0, 0, x, x, x, x, y, x ^ y};
    value.literal = append({static_cast<Literal>(operand), static_cast<Literal>(bit),
                            Node::Kind::operand, KindAlgebra::operand_bit(operand, bit)});
    return value;
}

CancellingAlgebra::Value CancellingAlgebra::unknown() {
    Value value{append({0, 0, Node::Kind::unknown, anything})};
    std::ranges::generate(value.samples, std::ref(generator_));
    return value;
}

CancellingAlgebra::Value CancellingAlgebra::gate(GateKind kind, const Value& a, const Value& b,
                                                 const Value& c) {
    switch (kind) {
    case GateKind::and2:
        return product(a, b);
    case GateKind::xor2:
        return sum(a, b);
    case GateKind::or2:
        return inverse(product(inverse(a), inverse(b)));
    case GateKind::inverter:
        return inverse(a);
    case GateKind::mux2:
        break;
    }
    if (a.literal <= 1) return a.literal == 1 ? b : c;
    return sum(c, product(a, sum(b, c)));
}

CancellingAlgebra::Literal CancellingAlgebra::append(const Node& node) {
    if (nodes_.size() == max_nodes) throw std::length_error("too many expressions");
    nodes_.push_back(node);
    return 2 * (nodes_.size() - 1);
}

CancellingAlgebra::Literal CancellingAlgebra::sum(Literal a, Literal b) {
    if (a <= 1 || b <= 1 || a / 2 == b / 2) return a ^ b;
    const Literal inverts = (a ^ b) % 2;
    a -= a % 2;
    b -= b % 2;
    return append({a, b, Node::Kind::sum, add(terms_of(a), terms_of(b))}) + inverts;
}

CancellingAlgebra::Literal CancellingAlgebra::product(Literal a, Literal b) {
    if (a == 0 || b == 0 || a == (b ^ 1)) return 0;
    if (a == 1 || b == 1 || a == b) return std::max(a, b);
    return append({a, b, Node::Kind::product, products[terms_of(a)][terms_of(b)]});
}

CancellingAlgebra::Value CancellingAlgebra::sum(const Value& a, const Value& b) {
    Value value{sum(a.literal, b.literal)};
    std::ranges::transform(a.samples, b.samples, value.samples.begin(), std::bit_xor());
    return a.literal <= 1 || b.literal <= 1 ? value : simplified(value);
}

CancellingAlgebra::Value CancellingAlgebra::product(const Value& a, const Value& b) {
    Value value{product(a.literal, b.literal)};
    std::ranges::transform(a.samples, b.samples, value.samples.begin(), std::bit_and());
    return a.literal <= 1 || b.literal <= 1 ? value : simplified(value);
}

CancellingAlgebra::Value CancellingAlgebra::simplified(Value value) {
    const Terms seen = seen_in(value.samples);
    // What has both operands in it is not multiplied again, so its lower terms do no harm.
    const Terms allowed = seen > in_second ? anything - 1 : seen | one;
    if (seen == anything || (terms_of(value) & ~allowed) == 0) return value;
    const std::optional<Polynomial> polynomial =
        wasted_work_ < max_wasted_work ? multiplied_out(value.literal / 2, allowed) : std::nullopt;
    if (!polynomial) {
        if (seen == zero) rare_.push_back(value.literal ^ (value.samples[0] & 1));
        return value;
    }
    value.literal %= 2;
    for (const Monomial& monomial : *polynomial) {
        Literal term = 1;
        for (const std::uint32_t node : monomial) term = product(term, 2 * node);
        value.literal = sum(value.literal, term);
    }
    return value;
}

std::optional<CancellingAlgebra::Polynomial> CancellingAlgebra::multiplied_out(std::uint32_t node,
                                                                               Terms allowed) {
    Polynomial wanted;
    Polynomial excess{{node}};
    const auto add_product = [&](const Monomial& left, const Monomial& right) {
        if (left.size() + right.size() > Monomial::static_capacity) return false;
        Monomial monomial;
        std::ranges::set_union(left, right, std::back_inserter(monomial), std::greater());
        Terms kinds = one;
        for (const std::uint32_t factor : monomial) kinds = products[kinds][nodes_[factor].terms];
        Polynomial& part = (kinds & ~allowed) == 0 ? wanted : excess;
        if (part.erase(monomial) == 0) part.insert(monomial);
        return true;
    };
    std::int64_t work = 0;
    for (bool fits = true; fits && work < max_work; work += std::ssize(excess)) {
        if (excess.empty()) return wanted;
        const std::uint32_t expanded = next_to_expand(excess);
        if (expanded == 0) break;
        std::vector<Monomial> cofactors;
        std::erase_if(excess, [&](Monomial monomial) {
            const auto factor = std::ranges::find(monomial, expanded);
            if (factor == monomial.end()) return false;
            monomial.erase(factor);
            cofactors.push_back(monomial);
            return true;
        });
        for (const Monomial& term : definition(expanded)) {
            for (const Monomial& cofactor : cofactors) fits = fits && add_product(cofactor, term);
        }
    }
    wasted_work_ += work;
    return std::nullopt;
}

// Nothing cancels by expanding a factor that all terms share, so that comes last. Zero for none.
std::uint32_t CancellingAlgebra::next_to_expand(const Polynomial& polynomial) const {
    Monomial shared = *polynomial.begin();
    for (const Monomial& monomial : polynomial) {
        shared.erase(
            std::ranges::remove_if(
                shared, [&](std::uint32_t node) { return std::ranges::count(monomial, node) == 0; })
                .begin(),
            shared.end());
    }
    std::pair<bool, std::uint32_t> best;
    for (const Monomial& monomial : polynomial) {
        for (const std::uint32_t node : monomial) {
            if (nodes_[node].kind >= Node::Kind::sum)
                best = std::max(best, {std::ranges::count(shared, node) == 0, node});
        }
    }
    return best.second;
}

std::vector<CancellingAlgebra::Monomial> CancellingAlgebra::definition(std::uint32_t node) const {
    const auto [a, b, kind, terms] = nodes_[node];
    if (kind == Node::Kind::sum) return {{a / 2}, {b / 2}};
    std::vector<Monomial> monomials{{std::max(a, b) / 2, std::min(a, b) / 2}};
    if (a % 2 == 1) monomials.push_back({b / 2});
    if (b % 2 == 1) monomials.push_back({a / 2});
    if (a % 2 == 1 && b % 2 == 1) monomials.emplace_back();
    return monomials;
}

std::vector<std::vector<OperandBit>> CancellingAlgebra::rare_events() const {
    constexpr std::size_t max_events = 512;
    constexpr std::size_t max_nodes_of_event = 1 << 15;
    std::vector<std::vector<OperandBit>> events;
    const std::size_t stride = rare_.size() / max_events + 1;
    for (std::size_t i = 0; i < rare_.size(); i += stride) {
        std::vector<OperandBit>& bits = events.emplace_back();
        std::unordered_set<std::uint32_t> visited;
        // Each of these is to be high. The first wish for a node stands.
        for (std::vector wishes{rare_[rare_.size() - 1 - i]};
             !wishes.empty() && visited.size() < max_nodes_of_event;) {
            const Literal wish = wishes.back();
            wishes.pop_back();
            if (!visited.insert(wish / 2).second) continue;
            const auto [a, b, kind, terms] = nodes_[wish / 2];
            const bool is_high = wish % 2 == 0;
            if (kind == Node::Kind::operand)
                bits.push_back({static_cast<int>(a), static_cast<int>(b), is_high});
            if (kind == Node::Kind::sum)
                wishes.insert(wishes.end(), {std::min(a, b) ^ 1, std::max(a, b) ^ (wish % 2)});
            if (kind == Node::Kind::product && is_high) wishes.insert(wishes.end(), {a, b});
            if (kind == Node::Kind::product && !is_high) wishes.push_back(a ^ 1);
        }
    }
    return events;
}

}  // namespace gfsim::circuit::terms
