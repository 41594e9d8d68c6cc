#include "models/operation.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <stdexcept>

#include "arith/normal_field.hpp"
#include "arith/polynomial_field.hpp"
#include "base/byte_string.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::models {
namespace {

using Widths = std::vector<std::pair<std::string, int>>;
using Validator = std::function<void(const Values&)>;

// A multimap, so that a clash is reported when it is met and not thrown before main.
std::multimap<std::string, Operation, std::less<>>& registry() {
    static std::multimap<std::string, Operation, std::less<>> by_name;
    return by_name;
}

bool is_valid(const Validator& require_valid, const Values& inputs) {
    try {
        require_valid(inputs);
        return true;
    } catch (const BadInput&) {
        return false;
    }
}

Values uniform_inputs(const Widths& ports, const Validator& require_valid, Generator& generator) {
    constexpr int max_draws = 1000;
    for (int draw = 0; draw < max_draws; ++draw) {
        Values inputs;
        for (const auto& [name, width] : ports)
            inputs.emplace_hint(inputs.end(), name, Bits::random(width, generator));
        if (is_valid(require_valid, inputs)) return inputs;
    }
    throw CircuitError(fmt::format(
        "the operation refused {} random inputs in a row; give it `random_inputs`", max_draws));
}

Bits highest_bit(int width) {
    return Bits(width, 1).rotated(-1);
}

std::vector<Values> pattern_inputs(const Widths& ports, const Validator& require_valid) {
    using Pattern = Bits (*)(int width);
    const Pattern zeros = [](int width) { return Bits(width); };
    const Pattern lowest_bit = [](int width) { return Bits(width, 1); };
    std::vector<Values> cases;
    for (const auto& [first, others] : {std::pair<Pattern, Pattern>{zeros, Bits::ones},
                                        {Bits::ones, zeros},
                                        {Bits::ones, Bits::ones},
                                        {lowest_bit, highest_bit},
                                        {highest_bit, highest_bit}}) {
        Values inputs;
        for (const auto& [name, width] : ports) {
            const Pattern pattern = inputs.empty() ? first : others;
            inputs[name] = pattern(width);
        }
        if (std::ranges::find(cases, inputs) == cases.end() && is_valid(require_valid, inputs)) {
            cases.push_back(std::move(inputs));
        }
    }
    return cases;
}

void complete_widths(const Operation& operation, const arch::Params& params, Reference& reference) {
    for (const auto* ports : {&operation.inputs, &operation.outputs}) {
        for (const std::string& port : *ports) {
            if (reference.widths.contains(port)) continue;
            if (!params.has("m")) {
                throw CircuitError(
                    fmt::format("operation '{}': port '{}' needs a width, as the design has no m",
                                operation.name, port));
            }
            reference.widths[port] = params.integer("m");
        }
    }
}

/// A slip in a user's reference function should not look like a fault of the circuit.
void require_outputs(const Operation& operation, const Widths& ports, const Values& outputs) {
    for (const auto& [port, width] : ports) {
        const auto found = outputs.find(port);
        if (found == outputs.end() || found->second.width() != width) {
            throw CircuitError(
                fmt::format("operation '{}': the reference must give '{}' as {} bits",
                            operation.name, port, width));
        }
    }
}

Bits parse_value(const Operation& operation, const std::string& name, int width,
                 std::string_view text) {
    if (operation.streamed_input.empty()) return Bits::from_hex(text, width);
    Bits bytes = parse_bytes(text);
    const std::string has =
        fmt::format("it has {} byte{}", bytes.width() / 8, bytes.width() == 8 ? "" : "s");
    if (name != operation.streamed_input && bytes.width() != width)
        throw BadInput(fmt::format("{}, but must have {}", has, width / 8));
    if (bytes.width() == 0 || bytes.width() % width != 0) {
        throw BadInput(
            fmt::format("{}, but must be one or more whole blocks of {} bytes", has, width / 8));
    }
    return bytes;
}

void require_side(const Operation& operation, const Reference& reference,
                  const circuit::Block& block, bool inputs) {
    const std::string side = inputs ? "input" : "output";
    std::map<std::string, int> wanted{{inputs ? block.protocol.load : block.protocol.end, 1}};
    wanted.erase("");
    std::map<std::string, std::string> port_names;
    if (block.protocol.stream) {
        const auto& [key, message, result] = *block.protocol.stream;
        for (const auto* channel : {&key, &message, &result}) {
            port_names[channel->value] = channel->data();
            wanted[(channel == &result) == inputs ? channel->ready() : channel->valid()] = 1;
        }
        if (inputs) wanted[message.last()] = 1;
    }
    for (const std::string& name : inputs ? operation.inputs : operation.outputs) {
        wanted[port_names.try_emplace(name, name).first->second] = reference.widths.at(name);
    }
    const auto fail = [&](const std::string& problem) {
        throw CircuitError(fmt::format("block '{}': {}", block.name, problem));
    };
    const auto& ports = inputs ? block.inputs : block.outputs;
    for (const auto& [name, width] : wanted) {
        const auto port = std::ranges::find(ports, name, &circuit::Block::Port::name);
        if (port == ports.end()) {
            fail(fmt::format("the operation {} needs an {} '{}'", operation.name, side, name));
        }
        if (block.width(port->node) != width) {
            fail(fmt::format("{} '{}' has {} bits, but the operation {} needs {}", side, name,
                             block.width(port->node), operation.name, width));
        }
    }
    for (const circuit::Block::Port& port : ports) {
        if (!wanted.contains(port.name) && port.name != block.protocol.noise) {
            fail(fmt::format("the operation {} has no {} '{}'", operation.name, side, port.name));
        }
    }
}

}  // namespace

OperationRegistration::OperationRegistration(Operation operation) {
    if (!operation.secret_inputs.empty()) arch::keep_secret(operation.name);
    std::string name = operation.name;
    registry().emplace(std::move(name), std::move(operation));
}

std::vector<std::string> operation_names() {
    std::vector<std::string> names;
    for (const auto& entry : registry()) names.push_back(entry.first);
    return names;
}

const Operation& find_operation(std::string_view name) {
    if (registry().count(name) > 1) {
        throw CircuitError("two operations are registered as " + quote(name));
    }
    if (const auto found = registry().find(name); found != registry().end()) return found->second;
    throw CircuitError(unknown_name("operation", name, operation_names()));
}

Reference reference_for(const arch::Design& design) {
    const Operation& operation = find_operation(design.operation());
    Reference reference = operation.reference ? operation.reference(design.params) : Reference{};
    if (!reference.compute) {
        throw CircuitError(fmt::format("operation '{}' has no reference function", operation.name));
    }
    complete_widths(operation, design.params, reference);
    Widths results;
    for (const std::string& name : operation.outputs)
        results.emplace_back(name, reference.widths[name]);
    reference.compute = [&operation, results,
                         compute = std::move(reference.compute)](const Values& inputs) {
        Values outputs = compute(inputs);
        require_outputs(operation, results, outputs);
        return outputs;
    };

    Widths ports;
    Values zeros;
    for (const std::string& name : operation.inputs) {
        const int blocks = name == operation.streamed_input ? usual_message_blocks : 1;
        ports.emplace_back(name, blocks * reference.widths[name]);
        zeros[name] = Bits(ports.back().second);
    }
    if (!reference.require_valid) reference.require_valid = [](const Values&) {};
    if (!reference.random_inputs) {
        reference.random_inputs = std::bind_front(uniform_inputs, ports, reference.require_valid);
    }
    if (!reference.edge_cases) {
        reference.edge_cases = std::bind_front(pattern_inputs, ports, reference.require_valid);
    }
    if (design.architecture->maps_zero_to_zero) {
        reference.require_valid = [zeros, others = reference.require_valid](const Values& inputs) {
            if (inputs != zeros) others(inputs);
        };
        reference.edge_cases = [zeros, others = reference.edge_cases] {
            std::vector<Values> cases = others();
            cases.push_back(zeros);
            return cases;
        };
    }
    const auto unchanged = [](const std::string&, const Bits& value) { return value; };
    if (!reference.to_datapath) reference.to_datapath = unchanged;
    if (!reference.from_datapath) reference.from_datapath = unchanged;
    if (reference.max_latency_cycles == 0) {
        const int m = design.params.has("m") ? design.params.integer("m") : arith::max_degree;
        reference.max_latency_cycles = latency_bound(m, 16);
    }
    return reference;
}

Values parse_inputs(const Operation& operation, const Reference& reference,
                    const std::map<std::string, std::string>& typed) {
    Values inputs = reference.default_inputs;
    for (const auto& [name, text] : typed) {
        if (std::ranges::find(operation.inputs, name) == operation.inputs.end()) {
            throw BadInput(unknown_name("input", name, operation.inputs));
        }
        try {
            inputs[name] = parse_value(operation, name, reference.widths.at(name), trim(text));
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("input {}: {}", name, error.what()));
        }
    }
    for (const std::string& name : operation.inputs) {
        if (!inputs.contains(name)) {
            throw BadInput(fmt::format("input {} is missing: {} takes {}", name, operation.name,
                                       boost::join(operation.inputs, ", ")));
        }
    }
    reference.require_valid(inputs);
    return inputs;
}

void require_ports(const Operation& operation, const Reference& reference,
                   const circuit::Block& block) {
    const std::optional<circuit::Protocol::Stream>& stream = block.protocol.stream;
    if (operation.streamed_input != (stream ? stream->message.value : "")) {
        throw CircuitError(fmt::format(
            "block '{}': the operation {} takes {}", block.name, operation.name,
            operation.streamed_input.empty() ? "no stream"
                                             : "'" + operation.streamed_input + "' as a stream"));
    }
    require_side(operation, reference, block, true);
    require_side(operation, reference, block, false);
}

std::string value_text(const Operation& operation, const Bits& value) {
    return operation.streamed_input.empty() ? value.to_hex() : print_bytes(value);
}

Values random_message(const Operation& operation, const Reference& reference, int blocks,
                      Generator& generator) {
    const std::string& message = operation.streamed_input;
    Values inputs = reference.random_inputs(generator);
    inputs[message] = Bits::random(blocks * reference.widths.at(message), generator);
    return inputs;
}

Values in_datapath(const Reference& reference, Values values) {
    for (auto& [port, value] : values) value = reference.to_datapath(port, value);
    return values;
}

std::shared_ptr<const arith::Field> field_of(const arch::Params& params) {
    if (params.basis() == arch::Basis::normal) {
        return std::make_shared<arith::NormalField>(params.integer("m"), params.integer("T"));
    }
    return std::make_shared<arith::PolynomialField>(params.modulus());
}

// The standard's distributions differ between libraries, and a seed must mean the same everywhere.
Bits random_scalar(int width, Generator& generator) {
    Bits scalar = highest_bit(width);
    for (int weight = 1; weight < (width + 1) / 2;) {
        const int bit = static_cast<int>(generator() % width);
        if (scalar[bit]) continue;
        scalar.set(bit);
        ++weight;
    }
    return scalar;
}

}  // namespace gfsim::models
