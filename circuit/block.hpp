#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/bits.hpp"
#include "circuit/protocol.hpp"

// The description of a circuit, as plain data. Builder writes it; everything else reads it.

namespace gfsim::circuit {

using NodeId = std::uint32_t;

/// Core is what papers count. Support is the rest: load multiplexers, masks and control.
enum class Role : std::uint8_t { core, support };

/// A fixed GF(2) linear map: output bit i is the sum of the input bits that rows[i] lists.
struct LinearMap {
    std::vector<std::vector<int>> rows;
};

/// A bilinear network that is repeated in slices, slice s reading its operands s places higher
/// (cyclically). In slice s, a product is  a[a_bit + s] & (sum over j in its tree of b[j + s]).
struct SlidingForm {
    struct Product {
        int a_bit;
        int tree;
    };
    enum class Output : std::uint8_t {
        diagonal,   ///< Product k of slice s is added to bit k + s, cyclically.
        per_slice,  ///< Every product of slice s is added to bit s.
    };

    std::vector<std::vector<int>> trees;
    std::vector<Product> products;
    Output output = Output::diagonal;
    /// If false, every slice reads a[a_bit].
    bool a_slides = true;
    /// Taps 0 and 1 of a tree are summed first, then 2 and 3, and so on, and a sum of the same
    /// two bits is built once for all slices.
    bool share_pairs = false;
};

/// Bits [from, from + width) of an operand, wired to bits [to, to + width) of a node.
struct Segment {
    int operand;
    int from;
    int to;
    int width;
};

/// The exponents of a polynomial over GF(2), highest first.
using Divisor = std::vector<int>;

/// operations.hpp gives the meaning of each.
enum class Op : std::uint8_t {
    // Sources, which have no operands.
    input,         ///< amount: the port
    reset,         ///< the global synchronous reset
    constant,      ///< detail: Bits
    state,         ///< amount: the register
    child_output,  ///< detail: ChildPort
    // Logic.
    wiring,  ///< detail: segments, ascending; bits that none covers are zero
    linear,  ///< detail: LinearMap
    sum,
    bitwise_and,
    bitwise_or,
    bitwise_not,
    times,   ///< bit, word
    select,  ///< bit, if one, if zero
    any,
    equals,  ///< detail: Bits
    less,
    increment,
    rom,        ///< address; detail: the words
    remainder,  ///< amount: the shift; detail: Divisor
    dot,        ///< digit, addend, rows...
    carryless,  ///< a, b, addend; amount: the first bit of the product that is kept
    sliding,    ///< a, b, enable, addend; detail: SlidingForm
    network,    ///< detail: Network
};

constexpr bool is_source(Op op) {
    return op <= Op::child_output;
}

struct Network;

struct ChildPort {
    int child;
    int port;
};

struct Node {
    Op op;
    int width;
    std::vector<NodeId> operands;
    int amount = 0;
    std::variant<std::monostate, Bits, ChildPort, std::vector<Segment>, std::vector<Bits>, Divisor,
                 std::shared_ptr<const LinearMap>, std::shared_ptr<const SlidingForm>,
                 std::shared_ptr<const Network>>
        detail;
    int section = 0;

    const Bits& bits() const { return std::get<Bits>(detail); }
    const ChildPort& child_port() const { return std::get<ChildPort>(detail); }
    const std::vector<Segment>& segments() const { return std::get<std::vector<Segment>>(detail); }
    const std::vector<Bits>& rom_words() const { return std::get<std::vector<Bits>>(detail); }
    const Divisor& divisor() const { return std::get<Divisor>(detail); }
    const LinearMap& map() const { return *std::get<std::shared_ptr<const LinearMap>>(detail); }
    const Network& network() const { return *std::get<std::shared_ptr<const Network>>(detail); }
    const SlidingForm& form() const {
        return *std::get<std::shared_ptr<const SlidingForm>>(detail);
    }
};

struct Block;
using BlockPtr = std::shared_ptr<const Block>;

/// What a probe's high clocks add up to.
enum class ProbeKind : std::uint8_t {
    phase,  ///< time spent in one phase of an operation
    busy,   ///< time for which a unit works
    event,  ///< occurrences, those at the load edge included
};

/// One module: registers and combinational logic over bit vectors, and instances of other blocks.
struct Block {
    struct Port {
        std::string name;
        NodeId node;
        /// For an input that is the caller's held copy of another: that one's index, else -1.
        int copy_of = -1;
    };
    /// At an edge it takes the value of the first update whose condition is high, or else `next`.
    /// Without a `next` it holds, and the conditions together are its enable.
    struct Register {
        struct Update {
            NodeId condition;
            NodeId value;
        };
        std::string name;
        NodeId value;
        std::vector<Update> updates;
        std::optional<NodeId> next;
        /// It holds because its clock stops. Only one without a `next` can.
        bool is_gated = false;

        /// Every node that it reads.
        std::vector<NodeId> inputs() const;
    };
    struct Child {
        std::string name;
        BlockPtr block;
        std::vector<NodeId> inputs;
    };
    /// A named part of a block, which is costed by itself.
    struct Section {
        std::string name;
        Role role;
    };
    /// A one-bit signal that the simulation watches. It costs no gates.
    struct Probe {
        ProbeKind kind;
        std::string name;
        NodeId node;
    };

    static constexpr int datapath_section = 0;
    static constexpr int multiplexer_section = 1;
    static constexpr int mask_section = 2;

    std::string name;
    /// For a block that is a whole architecture, the name of its operation.
    std::string operation;
    /// Lines that tell a user what was chosen in building it.
    std::vector<std::string> notes;
    Protocol protocol;
    /// If not, the protocol is the default, until an architecture's block is seen to overlap.
    bool declares_protocol = false;
    /// What a pass was given, if every register and port does the same in both. The word-level
    /// engine steps that.
    BlockPtr first_form;
    /// Every node follows its operands.
    std::vector<Node> nodes;
    std::map<NodeId, std::string> names;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    std::vector<Register> registers;
    std::vector<Child> children;
    std::vector<Probe> probes;
    std::vector<Section> sections{
        {"datapath", Role::core}, {"multiplexers", Role::support}, {"masks", Role::support}};
    /// The gates before constants are folded, those of the children included.
    std::int64_t gate_bound = 0;

    /// The nodes that outputs, children, registers and probes read.
    std::vector<NodeId> sinks() const;
    int width(NodeId node) const { return nodes[node].width; }
    /// Both throw CircuitError if there is no such port.
    int input_index(std::string_view port) const;
    int output_index(std::string_view port) const;
};

/// Whether the block, or any within it, has a gated register.
bool has_clock_gates(const Block& block);

/// With the protocol of bare logic. Throws CircuitError if it has a register.
Block bare(Block logic);

/// The block as it is used alone: inputs that a caller would hold get support registers.
Block standalone(Block block);

/// The block with support gates that keep every other output at zero unless `done` is high, so
/// that its ports show nothing of its work.
Block silent_until_done(Block block);

}  // namespace gfsim::circuit
