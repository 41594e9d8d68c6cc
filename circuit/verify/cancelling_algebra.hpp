#pragma once

#include <boost/container/static_vector.hpp>

#include <map>
#include <optional>
#include <random>
#include <set>
#include <vector>

#include "circuit/verify/multilinearity.hpp"
#include "circuit/verify/terms.hpp"

namespace gfsim::circuit::terms {

/// Follows nets as expressions of AND and XOR. Where simulation finds one simpler than its kinds of
/// term, it is multiplied out, latest gate first, until the terms that were too many have
/// cancelled. Simulation only says where to try; what is shown rests on the algebra.
class CancellingAlgebra {
public:
    /// Twice the number of a node, plus one for its inverse. Node 0 is the constant zero.
    using Literal = std::uint32_t;
    /// In each of 64 lanes, at (0,0) (a,0) (0,b) (a,b) (c,b) (a+c,b) (a,d) (a,b+d).
    using Samples = std::array<std::uint64_t, 8>;
    struct Value {
        Literal literal = 0;
        Samples samples{};
    };

    Terms terms_of(const Value& value) const { return terms_of(value.literal); }
    static Value constant(bool high) { return high ? inverse({}) : Value(); }
    Value operand_bit(int operand, int bit);
    Value unknown();
    /// Throws std::length_error once the expressions outgrow their limit.
    Value gate(GateKind kind, const Value& a, const Value& b, const Value& c);

    /// Operand bits that may set off nets which looked constant, and could not be shown so.
    std::vector<std::vector<OperandBit>> rare_events() const;

private:
    struct Node {
        enum class Kind : std::uint8_t { operand, unknown, sum, product };
        /// For an operand's bit, their numbers.
        Literal a;
        Literal b;
        Kind kind;
        Terms terms;
    };
    /// A product of different nodes, the latest first.
    using Monomial = boost::container::static_vector<std::uint32_t, 12>;
    using Polynomial = std::set<Monomial>;

    static Value inverse(Value value);
    Terms terms_of(Literal literal) const { return nodes_[literal / 2].terms ^ (literal % 2); }
    Literal append(const Node& node);
    Literal sum(Literal a, Literal b);
    Literal product(Literal a, Literal b);
    Value sum(const Value& a, const Value& b);
    Value product(const Value& a, const Value& b);
    Value simplified(Value value);
    std::optional<Polynomial> multiplied_out(std::uint32_t node, Terms allowed);
    std::uint32_t next_to_expand(const Polynomial& polynomial) const;
    std::vector<Monomial> definition(std::uint32_t node) const;

    std::vector<Node> nodes_{{0, 0, Node::Kind::unknown, zero}};
    std::map<std::pair<int, int>, Value> operand_bits_;
    /// Each is the one that was never seen high.
    std::vector<Literal> rare_;
    std::mt19937_64 generator_;
    std::int64_t wasted_work_ = 0;
};

}  // namespace gfsim::circuit::terms
