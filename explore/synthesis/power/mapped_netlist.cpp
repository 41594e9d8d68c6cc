#include "explore/synthesis/power/mapped_netlist.hpp"

#include <fmt/core.h>
#include <boost/tokenizer.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "explore/synthesis/liberty/plain_copy.hpp"

namespace gfsim::explore {
namespace {

using Instance = MappedNetlist::Instance;
using MappedNet = MappedNetlist::Net;

/// Of one input of one instance, in ns.
struct SdfPaths {
    liberty::Edges<double> sum{};
    int count = 0;
};

/// By "INSTANCE/PIN". OpenSTA writes one path to a line: (IOPATH A Y (0.1::0.2) (0.3::0.4)), with
/// the least and the greatest delay of each edge, and only one pair if the edges are alike.
std::unordered_map<std::string, SdfPaths> read_sdf(std::string_view sdf) {
    using Words = boost::tokenizer<boost::char_separator<char>, std::string_view::const_iterator>;
    std::unordered_map<std::string, SdfPaths> paths;
    std::string instance;
    for (const std::string& line : Words(sdf, boost::char_separator<char>("\n"))) {
        if (line.find("(IOPATH ") == line.npos && line.find("(INSTANCE ") == line.npos) continue;
        const std::string_view text = line;
        const Words split(text, boost::char_separator<char>(" ():"));
        const std::vector<std::string> words(split.begin(), split.end());
        if (words.front() == "INSTANCE") {
            instance = words.at(1);
            continue;
        }
        SdfPaths& path = paths[instance + "/" + words.at(1)];
        constexpr std::size_t first_delay = 3;
        for (const int edge : {0, 1}) {
            const std::size_t at = edge == 0 ? first_delay : words.size() - 2;
            path.sum[edge] += std::stod(words.at(at)) + std::stod(words.at(at + 1));
        }
        path.count += 2;
    }
    return paths;
}

MappedNet net_of(const nlohmann::json& bit) {
    return bit.is_number() ? bit.get<MappedNet>() : bit == "1" ? 1 : 0;
}

bool is_logic(const Instance& instance) {
    return !instance.cell->flip_flop && !instance.cell->clock_gate;
}

/// By net; null for a constant or an input.
std::vector<Instance*> find_drivers(MappedNetlist& netlist) {
    std::vector<Instance*> drivers(netlist.net_count);
    for (Instance& instance : netlist.instances) drivers[instance.output] = &instance;
    return drivers;
}

/// The flip-flops that take the inputs, and those that give the outputs, with any inverter.
void mark_ports(MappedNetlist& netlist) {
    const std::vector<Instance*> drivers = find_drivers(netlist);
    std::vector<bool> is_input(netlist.net_count);
    for (const MappedNet net : netlist.inputs) is_input[net] = true;
    for (Instance& instance : netlist.instances) {
        if (std::ranges::any_of(instance.inputs,
                                [&](const auto& input) { return is_input[input.net]; }))
            instance.place = MappedNetlist::Place::before_inputs;
    }
    for (const MappedNet net : netlist.outputs) {
        for (Instance* driver = drivers[net]; driver != nullptr;) {
            driver->place = MappedNetlist::Place::after_outputs;
            driver = is_logic(*driver) ? drivers[driver->inputs.front().net] : nullptr;
        }
    }
}

void sort_by_level(MappedNetlist& netlist) {
    constexpr int unknown = -1;
    std::vector<int> levels(netlist.net_count);
    for (const Instance& instance : netlist.instances) {
        levels[instance.output] = is_logic(instance) ? unknown : instance.cell->flip_flop ? 1 : 0;
    }
    const std::vector<Instance*> drivers = find_drivers(netlist);
    std::vector<MappedNet> pending;
    for (const Instance& instance : netlist.instances) {
        for (pending.push_back(instance.output); !pending.empty();) {
            const MappedNet net = pending.back();
            if (levels[net] != unknown) {
                pending.pop_back();
                continue;
            }
            int deepest = 1;
            for (const MappedNetlist::Input& input : drivers[net]->inputs) {
                if (levels[input.net] == unknown) pending.push_back(input.net);
                deepest = std::max(deepest, levels[input.net]);
            }
            if (pending.back() == net) levels[net] = deepest + 1;
        }
    }
    std::ranges::stable_sort(netlist.instances, {},
                             [&](const Instance& instance) { return levels[instance.output]; });
}

}  // namespace

MappedNetlist::MappedNetlist(std::string_view json, std::string_view sdf,
                             const CellLibrary& library) {
    constexpr double ticks_per_ns = 1e5;
    const auto paths = read_sdf(sdf);
    const nlohmann::json file = nlohmann::json::parse(json);
    const nlohmann::json& top = file.at("modules").at("registered");
    const auto known_net = [&](const nlohmann::json& bit) {
        net_count = std::max<std::size_t>(net_count, net_of(bit) + 1);
        return net_of(bit);
    };
    for (const auto& bit : top.at("ports").at("ins").at("bits")) inputs.push_back(known_net(bit));
    for (const auto& bit : top.at("ports").at("outs").at("bits")) outputs.push_back(known_net(bit));

    std::map<std::string, const liberty::Cell*> cells;
    for (const liberty::Cell& cell : library.cells) cells[liberty::plain_name(cell.name)] = &cell;
    for (const auto& item : top.at("cells").items()) {
        Instance& instance = instances.emplace_back(Instance{cells.at(item.value().at("type"))});
        const auto net_at = [&](const liberty::Pin& pin) {
            return known_net(
                item.value().at("connections").at(liberty::plain_name(pin.name)).at(0));
        };
        instance.output = net_at(instance.cell->output);
        for (const liberty::Pin& pin : instance.cell->inputs) {
            Input& input = instance.inputs.emplace_back(Input{net_at(pin)});
            const auto path = paths.find(item.key() + "/" + liberty::plain_name(pin.name));
            if (path == paths.end()) {
                if (pin.arcs.empty() || input.net <= 1 || instance.cell->clock_gate) continue;
                throw std::runtime_error(
                    fmt::format("OpenSTA gave no delay for cell {}", item.key()));
            }
            for (const int edge : {0, 1}) {
                input.delay[edge] = std::llround(
                    ticks_per_ns * std::max(0.0, path->second.sum[edge]) / path->second.count);
            }
        }
    }
    mark_ports(*this);
    sort_by_level(*this);
}

}  // namespace gfsim::explore
