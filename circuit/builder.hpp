#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "circuit/block.hpp"

namespace gfsim::circuit {

/// A design of more gates than this is refused, as Infeasible.
constexpr std::int64_t max_gates = 100'000'000;

class Builder;

/// A bit vector in a block under construction. operations.hpp has what can be done with one.
class Word {
public:
    /// No signal; it stands for an addend that is left out.
    Word() = default;
    Word(Builder& builder, NodeId node) : builder_(&builder), node_(node) {}

    explicit operator bool() const { return builder_ != nullptr; }
    Builder& builder() const;
    NodeId node() const { return node_; }
    int width() const;

    /// Bits [from, from + width).
    Word slice(int from, int width) const;
    Word operator[](int bit) const { return slice(bit, 1); }
    /// The same signal, under a name for the Verilog, the critical path and messages.
    Word named(const std::string& name) const;

private:
    Builder* builder_ = nullptr;
    NodeId node_ = 0;
};

/// A register; as a Word, its present value. At a clock edge it takes its reset value if it has
/// one and reset is high, else the value of the first `when` whose condition is high, else `next`.
/// Without a `next` it holds. The multiplexers that cells need for this are support gates.
class Register : public Word {
public:
    Register(Word value, int index) : Word(value), index_(index) {}

    const Register& reset_to(std::uint64_t value) const;
    const Register& when(Word condition, Word value) const;
    const Register& when(Word condition, std::uint64_t value) const;
    const Register& on_start(Word value) const;
    const Register& on_start(std::uint64_t value) const;
    const Register& next(Word value) const;

private:
    int index_;
};

/// A signal that is used before the logic that drives it is written.
class Wire : public Word {
public:
    explicit Wire(Word value) : Word(value) {}

    void drive(Word value) const;
};

/// An instance of another block. Its outputs can be used before its inputs are connected.
class Child {
public:
    Child(Builder& builder, int index) : builder_(&builder), index_(index) {}

    const Child& connect(const std::string& input, Word value) const;
    /// An output.
    Word operator[](const std::string& output) const;

private:
    Builder* builder_;
    int index_;
};

/// While one exists, new registers and logic belong to the named part of the block. Outside any,
/// they belong to the core section "datapath".
class Section {
public:
    Section(Builder& builder, const std::string& name, Role role);
    ~Section();
    Section(const Section&) = delete;
    Section& operator=(const Section&) = delete;

private:
    Builder& builder_;
    int outer_;
};

/// Writes one Block. Mistakes throw CircuitError.
class Builder {
public:
    explicit Builder(const std::string& name);
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;

    Word input(const std::string& name, int width);
    /// The input "start" of the start/done handshake, declared on first use.
    Word start();
    /// An input's value at the last start, which the caller holds on the input NAME_held.
    Word held(Word input);
    void output(const std::string& name, Word value);

    Word constant(const Bits& value);
    Word constant(int width, std::uint64_t value);
    Word zeros(int width) { return constant(width, 0); }
    Word ones(int width) { return constant(Bits::ones(width)); }

    Register reg(const std::string& name, int width);
    Wire wire(const std::string& name, int width);
    Child instantiate(const std::string& name, BlockPtr block);
    /// Copies in a block without registers, and gives its outputs. With `flatten`, its children are
    /// copied in too, instead of being instantiated.
    std::vector<Word> embed(const Block& logic, const std::vector<Word>& inputs,
                            bool flatten = false);
    /// How the block is talked to. A controller such as Timer says so itself.
    void declare(Protocol protocol);
    /// A line for `gfsim run` to print, on a choice that was made in building the block.
    void note(const std::string& line);
    /// Only the top block's probes are watched.
    void probe(ProbeKind kind, const std::string& name, Word bit);

    /// Checks the block, orders its nodes, and drops the logic that nothing uses.
    Block finish();

    // For those who write operations.

    /// Adds a node that lowers to at most `gates` gates.
    Word add(Node node, const std::vector<Word>& operands, std::int64_t gates);
    const Node& node(Word word) const { return block_.nodes[word.node()]; }
    /// "'name' (8 bits)", for messages.
    std::string describe(Word word) const;
    [[noreturn]] void fail(const std::string& problem) const;
    void require_width(Word word, int width, const std::string& user) const;

private:
    friend class Word;
    friend class Register;
    friend class Wire;
    friend class Child;
    friend class Section;

    NodeId own(Word word) const;
    void claim(const std::string& name);
    void require_identifier(const std::string& name) const;
    void count_gates(std::int64_t gates);
    void finish_register(int index);

    Block block_;
    int section_ = Block::datapath_section;
    Word start_;
    Word reset_;
    std::set<std::string> claimed_names_;
    std::map<int, std::uint64_t> reset_values_;
    std::vector<NodeId> wires_;
    std::map<std::pair<int, int>, Word> child_outputs_;
};

/// For blocks that are instantiated: every instance of one pointer is built and printed once.
inline BlockPtr share(Block block) {
    return std::make_shared<const Block>(std::move(block));
}

}  // namespace gfsim::circuit
