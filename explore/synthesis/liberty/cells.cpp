#include "explore/synthesis/liberty/cells.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/synthesis/liberty/arcs.hpp"

namespace gfsim::explore::liberty {
namespace {

/// Cells for power domains, clock trees, hold fixing, probing and repair. Few libraries mark them
/// all, so names count too.
bool is_special_purpose(const Statement& cell) {
    constexpr std::array marks{"dont_use",  "is_isolation_cell", "is_level_shifter", "pad_cell",
                               "always_on", "is_clock_cell",     "is_macro_cell"};
    constexpr std::array parts{
        "latch",     "latch_bank", "ff_bank", "statetable",
        "test_cell", "bus",        "bundle",  "clock_gating_integrated_cell"};
    constexpr std::array words{"lpflow", "clkbuf", "clkinv", "ckinv",
                               "dly",    "delay",  "probe",  "spare"};
    const std::string name = cell.value();
    const bool is_hold_buffer = name.starts_with("HB") && name.find_first_of("0123456789") == 2;
    return is_hold_buffer ||
           std::ranges::any_of(marks, [&](auto mark) { return cell.flag(mark); }) ||
           std::ranges::any_of(parts, [&](auto part) { return cell.find(part).has_value(); }) ||
           std::ranges::any_of(words, [&](auto word) { return boost::icontains(name, word); });
}

bool matches(const std::string& pattern, const Statement& cell) {
    return fnmatch(pattern.c_str(), cell.value().c_str(), 0) == 0;
}

/// A cell's pins, and the meaning of the expressions that name them.
struct Interface {
    std::vector<Pin> inputs;
    std::vector<Pin> outputs;
    bool has_internal_pins = false;
    Variables variables;

    /// Empty if the attribute is missing, or may depend on an internal pin.
    std::optional<TruthTable> meaning(const Statement& group, std::string_view name) const {
        const auto attribute = group.find(name);
        if (!attribute) return std::nullopt;
        const auto table = truth_table(attribute->value(), variables);
        if (table || has_internal_pins) return table;
        attribute->refuse(fmt::format("{} {} is not a Boolean expression of the cell's inputs",
                                      name, quote(attribute->value())));
    }

    std::optional<Literal> literal(const Statement& group, std::string_view name) const {
        const std::optional<TruthTable> table = meaning(group, name);
        for (int i = 0; i < std::ssize(inputs); ++i) {
            if (table == input_tables[i]) return Literal{i, false};
            if (table == ~input_tables[i]) return Literal{i, true};
        }
        return std::nullopt;
    }
};

/// Empty unless there are a few inputs, and outputs that always drive.
std::optional<Interface> read_interface(const Statement& cell) {
    constexpr std::size_t max_outputs = 2;
    Interface pins;
    std::set<std::string> names;
    for (const Statement& pin : cell.all("pin")) {
        const std::string direction = pin.keyword("direction");
        const auto floats = pin.find("three_state");
        if (direction == "inout" || (floats && truth_table(floats->value(), {}) != 0)) return {};
        if (direction == "internal") {
            pins.has_internal_pins = true;
            continue;
        }
        if (direction != "input" && direction != "output") {
            pin.at("direction").refuse(quote(direction) + " is not a direction");
        }
        for (const std::string& name : pin.words()) {
            if (!names.insert(name).second) pin.refuse("there is already a pin " + quote(name));
            (direction == "input" ? pins.inputs : pins.outputs).push_back({pin, name});
        }
        if (pins.inputs.size() > input_tables.size() || pins.outputs.size() > max_outputs) {
            return {};
        }
    }
    if (pins.inputs.empty()) return {};
    for (std::size_t i = 0; i < pins.inputs.size(); ++i) {
        pins.variables[pins.inputs[i].name] = input_tables[i];
    }
    return pins;
}

std::optional<Cell> as_logic(const Statement& source, const Interface& pins) {
    if (pins.outputs.size() != 1) return {};
    const auto function = pins.meaning(pins.outputs.front().source, "function");
    if (!function) return {};
    for (int i = 0; i < std::ssize(pins.inputs); ++i) {
        if (cofactor(*function, i, false) == *function) return {};
    }
    return Cell{source, source.value(), 0, pins.inputs, pins.outputs.front(), *function};
}

std::optional<Cell> as_flip_flop(const Statement& source, const Statement& ff, Interface& pins) {
    constexpr std::size_t max_inputs = 4;
    if (pins.inputs.size() > max_inputs) return {};
    const std::vector<std::string> names = ff.words();
    if (names.size() != 2) ff.refuse("ff must name a state and its inverse");
    const TruthTable state = input_tables[state_variable];
    pins.variables.insert({{names[0], state}, {names[1], ~state}});

    const auto clock = pins.literal(ff, "clocked_on");
    const auto data = pins.literal(ff, "next_state");
    if (!clock || clock->is_inverted || !data) return {};
    FlipFlop flip_flop{clock->input, *data, pins.literal(ff, "clear"), pins.literal(ff, "preset")};
    std::set<int> explained{clock->input, data->input};
    for (const auto& reset : {flip_flop.clear, flip_flop.preset}) {
        if (reset && !explained.insert(reset->input).second) return {};
    }
    if (explained.size() != pins.inputs.size()) return {};

    // An output that repeats the data is better than one that inverts it.
    for (const bool inverse : {data->is_inverted, !data->is_inverted}) {
        flip_flop.shows_inverse_of_state = inverse;
        for (const Pin& output : pins.outputs) {
            if (pins.meaning(output.source, "function") != (inverse ? ~state : state)) continue;
            return Cell{source, source.value(), 0, pins.inputs, output, 0, flip_flop};
        }
    }
    return {};
}

/// A clock gate is placed by name, so `dont_use`, which keeps tools from choosing it, does not
/// count.
bool gates_rising_edges(const Statement& cell) {
    return cell.keyword("clock_gating_integrated_cell").starts_with("latch_posedge");
}

std::optional<Cell> as_clock_gate(const Statement& source, const Interface& pins) {
    std::optional<int> clock;
    std::optional<int> enable;
    for (int i = 0; i < std::ssize(pins.inputs); ++i) {
        const Statement& pin = pins.inputs[i].source;
        if (pin.flag("clock_gate_clock_pin")) {
            clock = i;
        } else if (pin.flag("clock_gate_enable_pin")) {
            enable = i;
        } else if (!pin.flag("clock_gate_test_pin")) {
            return {};
        }
    }
    if (!clock || !enable || pins.outputs.size() != 1 || pins.inputs.size() > state_variable)
        return {};
    return Cell{.source = source,
                .name = source.value(),
                .inputs = pins.inputs,
                .output = pins.outputs.front(),
                .clock_gate = ClockGate{*clock, *enable}};
}

/// With the outputs whose functions are known.
Variables all_variables(const Interface& pins) {
    Variables variables = pins.variables;
    for (const Pin& output : pins.outputs) {
        const auto function = output.source.find("function");
        if (!function) continue;
        if (const auto table = truth_table(function->value(), pins.variables))
            variables[output.name] = *table;
    }
    return variables;
}

std::optional<double> top_of_range(const Statement& pin, std::string_view name) {
    const auto range = pin.find(name);
    if (!range) return {};
    const std::vector<double> ends = range->numbers();
    if (ends.size() != 2) range->refuse(fmt::format("{} must be two numbers", name));
    return ends.back();
}

class CellReader {
public:
    explicit CellReader(const Library& library)
        : library_(library),
          default_input_load_(library.source.number("default_input_pin_cap").value_or(0)),
          default_output_load_(library.source.number("default_output_pin_cap").value_or(0)) {}

    std::optional<Cell> read(const Statement& source) const {
        const bool is_gate = gates_rising_edges(source);
        auto pins = !is_gate && is_special_purpose(source) ? std::nullopt : read_interface(source);
        if (!pins) return {};
        const auto ff = source.find("ff");
        std::optional<Cell> cell = is_gate ? as_clock_gate(source, *pins)
                                   : ff    ? as_flip_flop(source, *ff, *pins)
                                           : as_logic(source, *pins);
        if (!cell) return {};

        cell->library = &library_;
        cell->variables = all_variables(*pins);

        cell->area_um2 = source.number("area").value_or(0);
        if (cell->area_um2 <= 0) source.refuse("the cell has no area");
        read_capacitances(cell->output, default_output_load_);
        for (Pin& pin : cell->inputs) {
            read_capacitances(pin, default_input_load_);
            if (pin.capacitance_pf == 0) pin.source.refuse("the input has no capacitance");
        }
        read_timing(*cell, library_.tables);
        return cell;
    }

private:
    /// Whatever a pin states stands in for what it does not.
    void read_capacitances(Pin& pin, double fallback) const {
        const Statement& source = pin.source;
        const Edges<std::optional<double>> tops{top_of_range(source, "rise_capacitance_range"),
                                                top_of_range(source, "fall_capacitance_range")};
        const Edges<std::optional<double>> edges{source.number("rise_capacitance"),
                                                 source.number("fall_capacitance")};
        const auto mean = [](const Edges<std::optional<double>>& given, double otherwise) {
            const double rise = given[0].value_or(given[1].value_or(otherwise));
            return (rise + given[1].value_or(rise)) / 2;
        };
        const double both =
            source.number("capacitance").value_or(mean(edges, mean(tops, fallback)));
        const double unit_pf = library_.tables.units.capacitance_pf;
        pin.capacitance_pf = unit_pf * both;
        for (const int edge : {0, 1}) {
            const double usual = edges[edge].value_or(both);
            const double greatest = tops[edge].value_or(usual);
            if (std::min({both, usual, greatest}) < 0) source.refuse("a capacitance is negative");
            pin.edge_capacitance_pf[edge] = unit_pf * usual;
            pin.greatest_capacitance_pf[edge] = unit_pf * greatest;
        }
    }

    const Library& library_;
    double default_input_load_;
    double default_output_load_;
};

}  // namespace

std::vector<Cell> read_cells(const std::deque<Library>& libraries,
                             const std::vector<std::string>& dont_use) {
    std::vector<std::pair<Statement, CellReader>> sources;
    for (const Library& library : libraries) {
        const CellReader reader(library);
        for (const Statement& cell : library.source.all("cell")) sources.emplace_back(cell, reader);
    }
    for (const std::string& pattern : dont_use) {
        if (std::ranges::none_of(sources,
                                 [&](auto& cell) { return matches(pattern, cell.first); })) {
            throw BadInput(fmt::format("--dont-use {} matches no cell", quote(pattern)));
        }
    }
    std::vector<Cell> cells;
    std::set<std::string> names;
    for (const auto& [source, reader] : sources) {
        if (std::ranges::any_of(dont_use, [&](auto& glob) { return matches(glob, source); })) {
            continue;
        }
        try {
            std::optional<Cell> cell = reader.read(source);
            if (!cell) continue;
            if (!names.insert(cell->name).second) source.refuse("an earlier cell has this name");
            cells.push_back(std::move(*cell));
        } catch (const BadInput& error) {
            // Few designs need one, so it must not keep the rest of the library from use.
            if (gates_rising_edges(source)) continue;
            throw BadInput(fmt::format("{}, in cell {}; mend it, or leave it out with dont_use",
                                       error.what(), quote(source.value())));
        }
    }
    return cells;
}

}  // namespace gfsim::explore::liberty
