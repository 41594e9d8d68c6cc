#include "circuit/driver.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace gfsim::circuit {
namespace {

std::vector<Ports::Data> data_ports(const Block& block, const std::vector<Block::Port>& ports,
                                    int handshake) {
    std::vector<Ports::Data> data;
    for (int i = 0; i < ports.size(); ++i) {
        const bool is_held = std::ranges::count(block.protocol.held, ports[i].name) > 0;
        if (i != handshake) data.push_back({ports[i].name, block.width(ports[i].node), i, is_held});
    }
    std::ranges::sort(data, {}, &Ports::Data::name);
    return data;
}

}  // namespace

Ports::Ports(const Block& block)
    : load(block.protocol.load.empty() ? none : block.input_index(block.protocol.load)),
      end(block.protocol.end.empty() ? none : block.output_index(block.protocol.end)),
      operands(data_ports(block, block.inputs, load)),
      results(data_ports(block, block.outputs, end)) {
    if (block.protocol.stream) {
        throw CircuitError("block '" + block.name + "': gfsim drives no backpressure");
    }
}

}  // namespace gfsim::circuit
