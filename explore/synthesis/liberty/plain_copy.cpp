#include "explore/synthesis/liberty/plain_copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>
#include <span>

#include "base/text.hpp"

namespace gfsim::explore::liberty {
namespace {

// OpenSTA asks for the thresholds, but they only matter to wires.
constexpr std::string_view preamble = R"(  delay_model : table_lookup;
  time_unit : "1ns";
  capacitive_load_unit (1, pf);
  input_threshold_pct_rise : 50;
  input_threshold_pct_fall : 50;
  output_threshold_pct_rise : 50;
  output_threshold_pct_fall : 50;
  slew_lower_threshold_pct_rise : 20;
  slew_lower_threshold_pct_fall : 20;
  slew_upper_threshold_pct_rise : 80;
  slew_upper_threshold_pct_fall : 80;
)";

/// More digits than the tools keep, and too few to show the rounding of a change of units.
std::string quoted_numbers(std::span<const double> numbers) {
    return fmt::format("\"{:.10g}\"", fmt::join(numbers, ", "));
}

std::string counting_to(std::size_t count) {
    std::vector<double> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1);
    return quoted_numbers(numbers);
}

class Printer {
public:
    void cell(const Cell& cell) {
        print("  cell ({}) {{\n    area : {:.10g};\n", plain_name(cell.name), cell.area_um2);
        inputs_.clear();
        for (const Pin& pin : cell.inputs) inputs_.push_back(plain_name(pin.name));
        const std::optional<FlipFlop>& flip_flop = cell.flip_flop;
        const std::optional<ClockGate>& gate = cell.clock_gate;
        if (flip_flop) state(*flip_flop);
        for (int i = 0; i < std::ssize(inputs_); ++i) {
            open_pin(cell.inputs[i], "input");
            if ((flip_flop && i == flip_flop->clock) || (gate && i == gate->clock))
                print("      clock : true;\n");
            if (flip_flop && i == flip_flop->data.input)
                setup(flip_flop->clock, flip_flop->setup_ns);
            if (gate && i == gate->enable) setup(gate->clock, gate->setup_ns);
            print("    }}\n");
        }
        open_pin(cell.output, "output");
        // Without a function, no tool takes a clock gate for logic.
        if (!gate) {
            print("      function : \"{}\";\n", flip_flop
                                                    ? states[flip_flop->shows_inverse_of_state]
                                                    : sum_of_products(cell.function, inputs_));
        }
        for (int i = 0; i < std::ssize(inputs_); ++i) {
            for (const Arc& arc : cell.inputs[i].arcs) {
                delay(arc, i, flip_flop ? "rising_edge" : "combinational");
            }
        }
        print("    }}\n  }}\n");
    }

    std::string library(std::string_view name, double supply_v) const {
        return fmt::format("library ({}) {{\n{}  nom_voltage : {:.10g};\n{}{}}}\n", name, preamble,
                           supply_v, fmt::join(templates_, ""), cells_);
    }

private:
    static constexpr std::array states{"STATE", "STATE_N"};

    template <typename... Arguments>
    void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        cells_ += fmt::format(format, std::forward<Arguments>(arguments)...);
    }

    void state(const FlipFlop& flip_flop) {
        print("    ff ({}, {}) {{\n", states[0], states[1]);
        const auto attribute = [&](std::string_view name, std::optional<Literal> pin) {
            if (!pin) return;
            print("      {} : \"{}{}\";\n", name, pin->is_inverted ? "!" : "", inputs_[pin->input]);
        };
        attribute("clocked_on", Literal{flip_flop.clock});
        attribute("next_state", flip_flop.data);
        attribute("clear", flip_flop.clear);
        attribute("preset", flip_flop.preset);
        print("    }}\n");
    }

    void open_pin(const Pin& pin, std::string_view direction) {
        print("    pin ({}) {{\n      direction : {};\n", plain_name(pin.name), direction);
        print("      capacitance : {:.10g};\n", pin.capacitance_pf);
        for (const int edge : {0, 1}) {
            print("      {0}_capacitance : {1:.10g};\n      {0}_capacitance_range (0, {2:.10g});\n",
                  edge == 0 ? "rise" : "fall", pin.edge_capacitance_pf[edge],
                  pin.greatest_capacitance_pf[edge]);
        }
    }

    void open_timing(int input, std::string_view type) {
        print("      timing () {{\n        related_pin : \"{}\";\n", inputs_[input]);
        print("        timing_type : {};\n", type);
    }

    void setup(int clock, const Edges<Table>& setup_ns) {
        open_timing(clock, "setup_rising");
        table("rise_constraint", setup_ns[0]);
        table("fall_constraint", setup_ns[1]);
        print("      }}\n");
    }

    void delay(const Arc& arc, int input, std::string_view type) {
        open_timing(input, type);
        print("        timing_sense : {};\n", arc.sense);
        table("cell_rise", arc.delay_ns[0]);
        table("cell_fall", arc.delay_ns[1]);
        table("rise_transition", arc.transition_ns[0]);
        table("fall_transition", arc.transition_ns[1]);
        print("      }}\n");
    }

    void table(std::string_view name, const Table& table) {
        const bool is_setup = name.ends_with("constraint");
        const std::size_t width = table.columns.size();
        const std::string shape =
            fmt::format("{}_{}x{}", is_setup ? "setup" : "delay", table.rows.size(), width);
        templates_.insert(
            fmt::format("  lu_table_template ({}) {{\n    variable_1 : {};\n    variable_2 : {};\n"
                        "    index_1 ({});\n    index_2 ({});\n  }}\n",
                        shape, is_setup ? "related_pin_transition" : "input_net_transition",
                        is_setup ? "constrained_pin_transition" : "total_output_net_capacitance",
                        counting_to(table.rows.size()), counting_to(width)));
        std::vector<std::string> rows;
        for (std::size_t at = 0; at < table.values.size(); at += width) {
            rows.push_back(quoted_numbers(std::span(table.values).subspan(at, width)));
        }
        print("        {} ({}) {{\n          index_1 ({});\n          index_2 ({});\n", name, shape,
              quoted_numbers(table.rows), quoted_numbers(table.columns));
        print("          values ({});\n        }}\n", fmt::join(rows, ", "));
    }

    std::set<std::string> templates_;
    std::string cells_;
    /// Of the cell that is being printed.
    std::vector<std::string> inputs_;
};

}  // namespace

std::string plain_name(std::string_view name) {
    std::string plain(name);
    std::ranges::replace_if(plain, [](unsigned char byte) { return std::isalnum(byte) == 0; }, '_');
    return is_identifier(plain) ? plain : "_" + plain;
}

std::string plain_copy(std::string_view name, const std::vector<const Cell*>& cells,
                       double supply_v) {
    Printer printer;
    for (const Cell* cell : cells) printer.cell(*cell);
    return printer.library(name, supply_v);
}

}  // namespace gfsim::explore::liberty
