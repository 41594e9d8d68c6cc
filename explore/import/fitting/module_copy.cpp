#include "explore/import/fitting/module_copy.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "circuit/operations.hpp"

namespace gfsim::explore {

using circuit::Net;
using circuit::Word;

namespace {

int undefined_uses(const Module& module) {
    std::ptrdiff_t uses = 0;
    for (const circuit::Gate& gate : module.logic.gates)
        uses += std::ranges::count(gate.inputs, undefined_net);
    for (const Module::FlipFlop& pins : module.flip_flops)
        uses += std::ranges::count(std::array{pins.data, pins.enable, pins.clear}, undefined_net);
    for (const Module::Port& port : module.ports)
        uses += std::ranges::count(port.nets, undefined_net);
    return static_cast<int>(uses);
}

}  // namespace

std::string as_identifier(std::string_view name) {
    constexpr std::size_t max_length = 60;
    std::string plain(name.substr(0, max_length));
    std::ranges::replace_if(plain, !boost::is_alnum(std::locale::classic()), '_');
    return is_identifier(plain) ? plain : "_" + plain;
}

ModuleCopy::ModuleCopy(circuit::Builder& builder, const Pinout& pinout, Choices choices)
    : c_(builder),
      pinout_(pinout),
      module_(*pinout.module),
      choices_(choices),
      roles_(pinout),
      gates_(module_.logic.gates),
      places_(module_.logic.net_count()),
      ports_(places_.size()) {
    std::fill_n(places_.begin(), module_.logic.first_gate(), Place{c_.zeros(1)});
    const Place one{c_.ones(1)};
    for (const Net net : pinout.high) places_[net] = one;
    places_[circuit::high_net] = one;
    if (choices.undefined_is_noise) {
        noise_ = c_.input(choices.noise_port(), std::max(1, undefined_uses(module_)));
    } else {
        resolve_undefined();
    }
}

void ModuleCopy::resolve_undefined() {
    for (circuit::Gate& gate : gates_) {
        auto& [condition, if_one, if_zero] = gate.inputs;
        if (gate.kind != circuit::GateKind::mux2 || roles_.is_data[condition]) continue;
        if (if_one == undefined_net) if_one = if_zero;
        if (if_zero == undefined_net) if_zero = if_one;
    }
}

void ModuleCopy::drive(const Pin& input, Word value) {
    if (!input) return;
    const circuit::Section section(c_, "control", circuit::Role::support);
    place(input.nets, input.is_inverted ? ~value : value);
    for (const Net net : input.nets) ports_[net] = std::uint64_t{1} << driven_inputs_;
    driven_inputs_ = std::min(driven_inputs_ + 1, 63);
}

void ModuleCopy::copy(Word power_up) {
    const std::vector<Register> registers = declare_registers();
    copy_gates(registers);
    for (const Register& reg : registers) update(reg, power_up);
}

Word ModuleCopy::read(const Pin& output) {
    const circuit::Section section(c_, "control", circuit::Role::support);
    const Word value = word_of(output.nets);
    return output.is_inverted ? ~value : value;
}

std::vector<ModuleCopy::Register> ModuleCopy::declare_registers() {
    std::map<std::tuple<std::string, Net, Net, bool, bool>, std::vector<Net>> groups;
    for (Net net = module_.first_flip_flop; net < module_.first_undriven(); ++net) {
        if (roles_.reach[net] == NetRoles::Reach::nothing) continue;
        const Module::FlipFlop& flip_flop = module_.flip_flops[net - module_.first_flip_flop];
        const bool is_data = roles_.is_data[net];
        // A netlist has a register for each bit, as in z_0_ and z[1].
        const std::string& name = flip_flop.register_name;
        const bool is_bit = name.ends_with('_') || name.ends_with(']');
        groups[{is_bit ? boost::trim_right_copy_if(name, boost::is_any_of("0123456789_[]")) : name,
                flip_flop.enable, flip_flop.clear, is_data,
                flip_flop.has_initial && (!is_data || choices_.initialises_data)}]
            .push_back(net);
    }
    std::vector<Register> registers;
    std::set<std::string> names;
    for (const auto& [key, nets] : groups) {
        const auto& [own_name, enable, clear, is_data, is_initialised] = key;
        const circuit::Section section(c_, is_data ? "datapath" : "control",
                                       is_data ? circuit::Role::core : circuit::Role::support);
        std::string name = "rtl_" + as_identifier(own_name.empty() ? "state" : own_name);
        while (!names.insert(name).second) name += "_" + std::to_string(registers.size());
        registers.push_back({c_.reg(name, static_cast<int>(nets.size())), {}, is_initialised});
        place(nets, registers.back().value);
        for (const Net net : nets)
            registers.back().bits.push_back(&module_.flip_flops[net - module_.first_flip_flop]);
    }
    return registers;
}

// One network would make every output depend on every input, and so close loops in an owner. It
// would also be evaluated whole for each look at `done`.
void ModuleCopy::copy_gates(const std::vector<Register>& registers) {
    using Key = std::pair<NetRoles::Reach, std::uint64_t>;
    const Net first_gate = module_.logic.first_gate();
    const auto key_of = [&](Net net) { return Key(roles_.reach[net], ports_[net]); };
    std::map<Key, std::vector<Net>> groups;
    std::map<Key, std::vector<Net>> exits;
    std::vector<bool> is_exit(places_.size());
    const auto add_exit = [&](Net net) {
        if (net >= first_gate && !is_exit[net]) exits[key_of(net)].push_back(net);
        is_exit[net] = true;
    };
    for (Net net = first_gate; net < places_.size(); ++net) {
        for (const Net input : gates_[net - first_gate].inputs) ports_[net] |= ports_[input];
        if (roles_.reach[net] != NetRoles::Reach::nothing) groups[key_of(net)].push_back(net);
    }
    // Words come first, so that their bits stay side by side.
    for (const auto& [name, pin] : pinout_.results) std::ranges::for_each(pin.nets, add_exit);
    std::ranges::for_each(pinout_.done.nets, add_exit);
    for (const Register& reg : registers) {
        for (const Module::FlipFlop* bit : reg.bits) add_exit(bit->data);
        add_exit(reg.bits.front()->enable);
        add_exit(reg.bits.front()->clear);
    }
    for (const auto& [key, nets] : groups) {
        for (const Net net : nets) {
            for (const Net input : gates_[net - first_gate].inputs) {
                if (key_of(input) != key) add_exit(input);
            }
        }
    }
    for (const auto& [key, nets] : groups) copy_group(nets, exits[key]);
}

void ModuleCopy::copy_group(const std::vector<Net>& gates, const std::vector<Net>& exits) {
    const Net first_gate = module_.logic.first_gate();
    std::vector<Net> inputs;
    for (const Net net : gates) {
        std::ranges::copy_if(
            gates_[net - first_gate].inputs, std::back_inserter(inputs),
            [&](Net input) { return !circuit::is_constant(input) && places_[input].word; });
    }
    std::ranges::sort(inputs, {}, [&](Net net) {
        return std::tuple(places_[net].word.node(), places_[net].bit, net);
    });
    const auto is_shared = [&](Net a, Net b) { return a == b && !is_noise(a); };
    inputs.erase(std::ranges::unique(inputs, is_shared).begin(), inputs.end());

    circuit::Network network{static_cast<int>(inputs.size())};
    std::unordered_map<Net, Net> renamed{{circuit::low_net, circuit::low_net},
                                         {circuit::high_net, circuit::high_net}};
    renamed.reserve(inputs.size() + gates.size());
    for (Net own = circuit::first_input_net; const Net net : inputs)
        renamed.try_emplace(net, own++);
    for (const Net net : gates) {
        renamed[net] = network.net_count();
        circuit::Gate& gate = network.gates.emplace_back(gates_[net - first_gate]);
        gate.is_mask = !roles_.is_core(gate);
        for (Net& input : gate.inputs)
            input = is_noise(input) ? renamed.at(input)++ : renamed.at(input);
    }
    for (const Net net : exits) network.outputs.push_back(renamed.at(net));
    place(exits, circuit::network(std::move(network), word_of(inputs)).named("logic"));
}

void ModuleCopy::update(const Register& reg, Word power_up) {
    const auto constant = [&](bool Module::FlipFlop::* level) {
        Bits value(reg.value.width());
        for (int i = 0; i < value.width(); ++i) value.set(i, reg.bits[i]->*level);
        return c_.constant(value);
    };
    const Module::FlipFlop& first = *reg.bits.front();
    if (reg.is_initialised) reg.value.when(power_up, constant(&Module::FlipFlop::initial));
    if (first.clear != circuit::low_net)
        reg.value.when(word_of({first.clear}), constant(&Module::FlipFlop::cleared));
    std::vector<Net> data(reg.bits.size());
    std::ranges::transform(reg.bits, data.begin(), &Module::FlipFlop::data);
    if (first.enable == circuit::high_net) {
        reg.value.next(word_of(data));
    } else {
        reg.value.when(word_of({first.enable}), word_of(data));
    }
}

Word ModuleCopy::word_of(const std::vector<Net>& nets) {
    std::vector<Word> parts;
    for (std::size_t first = 0, end = 1; first < nets.size(); first = end++) {
        if (is_noise(nets[first])) {
            parts.push_back(noise_.slice(used_noise_bits_++, 1));
            continue;
        }
        const auto& [word, bit] = places_[nets[first]];
        while (end < nets.size() && places_[nets[end]].word.node() == word.node() &&
               places_[nets[end]].bit == bit + (end - first))
            ++end;
        parts.push_back(word.slice(bit, static_cast<int>(end - first)));
    }
    return concat(parts);
}

void ModuleCopy::place(const std::vector<Net>& nets, Word word) {
    for (int bit = 0; const Net net : nets) places_[net] = {word, bit++};
}

}  // namespace gfsim::explore
