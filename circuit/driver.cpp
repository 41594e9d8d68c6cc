#include "circuit/driver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/byte_string.hpp"
#include "base/errors.hpp"

namespace gfsim::circuit {
namespace {

std::vector<Ports::Data> data_ports(const Block& block, const std::vector<Block::Port>& ports,
                                    std::initializer_list<int> others) {
    std::vector<Ports::Data> data;
    for (int i = 0; i < ports.size(); ++i) {
        const bool is_held = std::ranges::count(block.protocol.held, ports[i].name) > 0;
        if (std::ranges::count(others, i) == 0)
            data.push_back({ports[i].name, block.width(ports[i].node), i, is_held});
    }
    std::ranges::sort(data, {}, &Ports::Data::name);
    return data;
}

}  // namespace

Ports::Ports(const Block& block)
    : load(block.protocol.load.empty() ? none : block.input_index(block.protocol.load)),
      end(block.protocol.end.empty() ? none : block.output_index(block.protocol.end)),
      noise(block.protocol.noise.empty() ? none : block.input_index(block.protocol.noise)),
      operands(data_ports(block, block.inputs, {load, noise})),
      results(data_ports(block, block.outputs, {end})) {
    if (!block.protocol.stream) return;
    const auto& [key, message, result] = *block.protocol.stream;
    const auto data = [&](const Protocol::Channel& channel, bool is_input) {
        const int index =
            is_input ? block.input_index(channel.data()) : block.output_index(channel.data());
        const NodeId node = (is_input ? block.inputs : block.outputs)[index].node;
        return Data{channel.value, block.width(node), index};
    };
    stream = {.key = data(key, true),
              .block = data(message, true),
              .key_valid = block.input_index(key.valid()),
              .last = block.input_index(message.last()),
              .accept = block.input_index(result.ready()),
              .key_ready = block.output_index(key.ready()),
              .ready = block.output_index(message.ready())};
    operands = {stream.key, stream.block};
    std::ranges::sort(operands, {}, &Data::name);
    results = {data(result, false)};
}

std::deque<Offer> offers_for(const Ports& ports, const std::map<std::string, Bits>& operands) {
    const Ports::Data& key = ports.stream.key;
    const Ports::Data& block = ports.stream.block;
    const auto width_of = [&](const Ports::Data& port) {
        return operands.contains(port.name) ? operands.at(port.name).width() : 0;
    };
    if (width_of(key) != key.width || width_of(block) == 0 || width_of(block) % block.width != 0) {
        throw BadInput(fmt::format("a stream needs {} bits for '{}', and blocks of {} for '{}'",
                                   key.width, key.name, block.width, block.name));
    }
    std::deque<Offer> offers{{.key = operands.at(key.name)}};
    for (Bits& part : blocks_of(operands.at(block.name), block.width))
        offers.push_back({.block = std::move(part)});
    offers.back().is_last = true;
    return offers;
}

}  // namespace gfsim::circuit
