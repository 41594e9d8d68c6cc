#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "arch/design.hpp"
#include "arith/field.hpp"
#include "models/vocabulary.hpp"

// What an architecture is meant to compute: its ports, the right answers, and operands to try.

namespace gfsim::models {

using Generator = std::mt19937_64;

/// An operation for one design's parameters. Only `compute` is required. Values are in the user's
/// representation, except on the datapath's side of the two conversions.
struct Reference {
    /// Every output, from every input.
    std::function<Values(const Values&)> compute;
    /// Of the ports that are not m bits wide.
    std::map<std::string, int> widths;
    /// Throws BadInput for inputs that have no result.
    std::function<void(const Values&)> require_valid;
    /// For inputs that a user may leave out.
    Values default_inputs;
    /// By default uniform bits, drawn again until they are valid.
    std::function<Values(Generator&)> random_inputs;
    /// They should hold the fastest and the slowest operands known. By default the valid ones among
    /// a
    /// few patterns: zeros, ones, and the lowest and highest bit.
    std::function<std::vector<Values>()> edge_cases;
    /// For the value of one port, input or output. By default the two representations are the same.
    std::function<Bits(const std::string& port, const Bits&)> to_datapath;
    std::function<Bits(const std::string& port, const Bits&)> from_datapath;
    /// After this many clocks `done` is taken never to rise. By default latency_bound(m, 16).
    std::int64_t max_latency_cycles = 0;
};

struct Operation {
    /// As in Architecture::op.
    std::string name;
    /// The ports besides `start` and `done`.
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::function<Reference(const arch::Params&)> reference;
    /// Random operations to check.
    int default_vectors = 16;
    /// If there are any, the outputs of every design are zero except while `done` is high.
    std::vector<std::string> secret_inputs;
    /// The one output is linear in each of the one or two inputs, so that designs can be proved.
    bool is_multilinear = false;
    /// Its designs count in the field `multipliers` of those that contain them.
    bool is_product = false;
    /// The input that is one or more blocks of its port's width, if there is one. Designs then have
    /// the stream protocol, and users give and see every value as a string of bytes.
    std::string streamed_input;
};

/// One of these at namespace scope lets architectures name the operation.
struct OperationRegistration {
    explicit OperationRegistration(Operation operation);
};

std::vector<std::string> operation_names();

/// Throws CircuitError, with the nearest name, if there is none.
const Operation& find_operation(std::string_view name);

/// The reference of the design's operation, with every member filled in and every port's width.
Reference reference_for(const arch::Design& design);

/// One operation's inputs from hex, with the defaults added. Throws BadInput for an unknown name,
/// a missing or too wide value, or inputs that have no result.
Values parse_inputs(const Operation& operation, const Reference& reference,
                    const std::map<std::string, std::string>& typed);

/// Throws CircuitError unless the block has the handshake, the operation's ports, and no others.
void require_ports(const Operation& operation, const Reference& reference,
                   const circuit::Block& block);

/// As users see it: a number in hex, or a string of bytes.
std::string value_text(const Operation& operation, const Bits& value);

/// The blocks in a random message, unless a length is asked for.
constexpr int usual_message_blocks = 64;

/// Random inputs of a stream, whose message has so many blocks.
Values random_message(const Operation& operation, const Reference& reference, int blocks,
                      Generator& generator);

/// Converts each of the values.
Values in_datapath(const Reference& reference, Values values);

// For those who write operations.

/// In the design's basis: the normal one of type T, or the polynomial one of `poly`.
std::shared_ptr<const arith::Field> field_of(const arch::Params& params);

/// The highest bit is set, and half of all the bits, rounded up.
Bits random_scalar(int width, Generator& generator);

/// More clocks than the slowest multiplier needs for so many products in GF(2^m).
constexpr std::int64_t latency_bound(int m, std::int64_t products) {
    return products * (4 * m + 256);
}

}  // namespace gfsim::models
