#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/parameter.hpp"
#include "circuit/block.hpp"

namespace gfsim::arch {

/// A family of circuits: a function from parameters to a block with the start/done handshake.
///
/// The edge that sees `start` loads the inputs, which may then change. `done` is high, and the
/// outputs valid, for one clock. `start` may be high in that clock, and restarts a busy block.
/// A block that has circuit::Tokens overlaps its operations instead.
struct Architecture {
    std::string name;
    /// What it computes, such as "mul". The operation of that name gives its ports and reference.
    std::string op;
    /// One line.
    std::string summary;
    /// The paper that it follows, by authors and title.
    std::string source;
    /// What the paper does not fix, and gfsim has filled in.
    std::string reconstructed;
    std::vector<Parameter> parameters;
    std::function<circuit::Block(const Params&)> build;
    /// Only where parameters change the operation.
    std::function<std::string(const Params&)> op_for;
    /// `build` gives logic without registers, `start` or `done`, and gfsim makes a pipeline of it.
    bool is_bit_parallel = false;
    /// It gives zero for zero, which its operation may otherwise refuse.
    bool maps_zero_to_zero = false;

    const Parameter* find_parameter(std::string_view parameter) const;
    /// Whether some design of it does.
    bool works_in(Basis basis) const;
    std::string operation(const Params& params) const { return op_for ? op_for(params) : op; }
};

/// One of these at namespace scope adds an architecture to every command.
struct Registration {
    explicit Registration(Architecture architecture);
};

/// In the order of their names.
std::vector<const Architecture*> architectures();

/// Ignores case. Throws BadInput, with the nearest name, if there is none.
const Architecture& find_architecture(std::string_view name);

}  // namespace gfsim::arch
