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
    /// Only where an owner, which may restart it at any time, needs another circuit than `build`'s.
    std::function<circuit::Block(const Params&)> build_as_unit;

    /// For an imported design: the path of its design file, and a digest of all that it reads.
    std::string file;
    std::function<std::string(const Params&)> digest;
    /// Circuits that leave open what `build` settles for the source, after words that say what. A
    /// proof covers them too.
    std::function<std::vector<std::pair<std::string, circuit::Block>>(const Params&)>
        stricter_readings;
    /// It gives zero for zero, which its operation may otherwise refuse.
    bool maps_zero_to_zero = false;

    /// What find_architecture() knows it by.
    const std::string& address() const { return file.empty() ? name : file; }
    const Parameter* find_parameter(std::string_view parameter) const;
    /// Whether some design of it does.
    bool works_in(Basis basis) const;
    std::string operation(const Params& params) const { return op_for ? op_for(params) : op; }
};

/// With the parameters of the passes that apply to it.
Architecture with_passes(Architecture architecture);

/// One of these at namespace scope adds an architecture to every command.
struct Registration {
    explicit Registration(Architecture architecture);
};

/// In the order of their names.
std::vector<const Architecture*> architectures();

/// Whether the text is a path, which can stand for a name.
bool is_design_file(std::string_view name);

/// Says how find_architecture() opens a design file. The architecture must last.
void open_design_files_with(std::function<const Architecture&(const std::string& path)> open);

/// Ignores case. Throws BadInput, with the nearest name, if there is none.
const Architecture& find_architecture(std::string_view name);

}  // namespace gfsim::arch
