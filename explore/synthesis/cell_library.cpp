#include "explore/synthesis/cell_library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "explore/io/gzip.hpp"
#include "explore/synthesis/cell_function.hpp"

namespace gfsim::explore {
namespace {

using LibraryCell = LibertyStatement;
using Cells = std::vector<const LibraryCell*>;

constexpr std::size_t max_liberty_bytes = std::size_t{1} << 30;

struct Function {
    std::size_t inputs = 0;
    /// Any of these will do: the inputs may come in any order.
    std::vector<std::uint64_t> tables;
};

/// Cells for power domains, clock trees, hold fixing, probing and repair. Few libraries mark them
/// all, so names count too.
bool is_special_purpose(const LibraryCell& cell) {
    constexpr std::array marks{"dont_use",  "is_isolation_cell", "is_level_shifter", "pad_cell",
                               "always_on", "is_clock_cell",     "is_macro_cell"};
    constexpr std::array groups{"latch", "statetable", "test_cell", "bus", "bundle", "ff_bank"};
    constexpr std::array words{"lpflow", "clkbuf", "clkinv", "dly", "delay", "probe", "spare"};
    const std::string name = lower_case(cell.value());
    return std::ranges::any_of(marks, [&](auto mark) { return cell.text(mark) == "true"; }) ||
           std::ranges::any_of(groups, [&](auto group) { return cell.find(group) != nullptr; }) ||
           std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
}

bool is_usable(const LibraryCell& cell) {
    const auto is_plain = [](const LibertyStatement* pin) {
        return is_identifier(pin->value()) && pin->find("three_state") == nullptr &&
               pin->text("direction") != "inout";
    };
    return is_identifier(cell.value()) && !is_special_purpose(cell) &&
           cell.number("area").value_or(0) > 0 && std::ranges::all_of(cell.all("pin"), is_plain) &&
           !pins_of(cell, "input").empty() && !pins_of(cell, "output").empty();
}

std::vector<std::string_view> input_names(const LibraryCell& cell) {
    std::vector<std::string_view> names;
    for (const LibertyStatement* pin : pins_of(cell, "input")) names.push_back(pin->value());
    return names;
}

std::optional<std::uint64_t> logic_of(const LibraryCell& cell) {
    const std::vector<const LibertyStatement*> outputs = pins_of(cell, "output");
    if (outputs.size() != 1 || cell.find("ff") != nullptr) return std::nullopt;
    return truth_table(outputs.front()->text("function"), input_names(cell));
}

/// Without scan or enable. Synthesis ties off an asynchronous reset.
bool is_plain_flip_flop(const LibraryCell& cell) {
    const LibertyStatement* state = cell.find("ff");
    const std::vector<std::string_view> inputs = input_names(cell);
    return state != nullptr && std::ranges::count(inputs, state->text("clocked_on")) == 1 &&
           std::ranges::count(inputs, state->text("next_state")) == 1;
}

Cells computing(Cells cells, const Function& function) {
    std::erase_if(cells, [&](const LibraryCell* cell) {
        return input_names(*cell).size() != function.inputs ||
               std::ranges::count(function.tables, logic_of(*cell)) == 0;
    });
    return cells;
}

const LibraryCell& smallest(const Cells& cells, std::string_view kind) {
    if (cells.empty()) throw BadInput(fmt::format("the library has no {} for general use", kind));
    return **std::ranges::min_element(cells, {},
                                      [](const LibraryCell* cell) { return cell->number("area"); });
}

CellFigures followed_by(CellFigures first, const CellFigures& next) {
    first.area_um2 += next.area_um2;
    first.delay_ns += first.delay_ns_per_pf * next.input_pf + next.delay_ns;
    first.delay_ns_per_pf = next.delay_ns_per_pf;
    first.output_toggle_pj += next.input_toggle_pj + next.output_toggle_pj;
    first.leakage_nw += next.leakage_nw;
    return first;
}

CellFigures made_of(const CellFigures& nand2, int gates, int levels) {
    CellFigures figures = nand2;
    for (int level = 1; level < levels; ++level) figures = followed_by(figures, nand2);
    figures.area_um2 = gates * nand2.area_um2;
    figures.leakage_nw = gates * nand2.leakage_nw;
    return figures;
}

void read_figures(const LibertyStatement& source, const Cells& logic, const LibraryCell& flip_flop,
                  CellLibrary& library) {
    const LibraryCell& inverter = smallest(computing(logic, {1, {0b01}}), "inverter");
    const CellTables tables(source, inverter);
    library.time_unit_ns = tables.time_unit_ns();
    library.inverter = tables.figures(inverter);
    library.flip_flop = tables.figures(flip_flop);
    library.nand2 =
        tables.figures(smallest(computing(logic, {2, {0b0111}}), "two-input NAND gate"));

    const auto gate = [&](const Function& plain, const Function& inverse, int nands, int levels) {
        if (const Cells cells = computing(logic, plain); !cells.empty()) {
            return tables.figures(smallest(cells, "gate"));
        }
        const Cells cells = computing(logic, inverse);
        return cells.empty()
                   ? made_of(library.nand2, nands, levels)
                   : followed_by(tables.figures(smallest(cells, "gate")), library.inverter);
    };
    // Inversions are free where they end in an XOR, so most products become NAND gates.
    library.and2 = library.nand2;
    library.or2 = gate({2, {0b1110}}, {2, {0b0001}}, 3, 2);
    library.xor2 = gate({2, {0b0110, 0b1001}}, {}, 4, 3);
    library.mux2 = gate({3, {0xca, 0xac, 0xe2, 0xb8, 0xe4, 0xd8}},
                        {3, {0x35, 0x53, 0x1d, 0x47, 0x1b, 0x27}}, 4, 2);

    const Cells buffers = computing(logic, {1, {0b10}});
    library.buffer = tables.figures(smallest(buffers, "buffer"));
    const auto mismatch = [&](const LibraryCell* buffer) {
        return std::abs(
            std::log(tables.figures(*buffer).delay_ns_per_pf / library.flip_flop.delay_ns_per_pf));
    };
    library.driving_cell = (*std::ranges::min_element(buffers, {}, mismatch))->value();
}

/// The tools do not need them, and read the file faster without.
void drop_power_tables(LibertyStatement& group) {
    std::erase_if(group.children, [](const LibertyStatement& child) {
        return child.name == "internal_power" || child.name == "leakage_power";
    });
    for (LibertyStatement& child : group.children) drop_power_tables(child);
}

void refuse_includes(const LibertyStatement& statement) {
    if (statement.name == "include_file") {
        statement.refuse("include_file is not followed: put the library into one file");
    }
    for (const LibertyStatement& child : statement.children) refuse_includes(child);
}

std::string with_only(const LibertyStatement& source, const Cells& cells) {
    LibertyStatement reduced{.form = source.form, .name = source.name, .values = {{"cells"}}};
    for (const LibertyStatement& child : source.children) {
        if (child.name != "cell") reduced.children.push_back(child);
    }
    for (const LibraryCell* cell : cells) drop_power_tables(reduced.children.emplace_back(*cell));
    return print_liberty(reduced);
}

}  // namespace

CellLibrary read_cell_library(std::string_view bytes) {
    const std::string text = is_gzip(bytes) ? gunzip(bytes, max_liberty_bytes) : std::string(bytes);
    const LibertyStatement source = parse_liberty(text);
    refuse_includes(source);
    Cells logic;
    Cells flip_flops;
    for (const LibraryCell* cell : source.all("cell")) {
        if (!is_usable(*cell)) continue;
        if (logic_of(*cell)) logic.push_back(cell);
        if (is_plain_flip_flop(*cell)) flip_flops.push_back(cell);
    }
    const LibraryCell& flip_flop = smallest(flip_flops, "rising-edge D flip-flop");

    CellLibrary library{.name = std::string(source.value())};
    read_figures(source, logic, flip_flop, library);
    logic.push_back(&flip_flop);
    library.synthesis_cells = with_only(source, logic);
    library.digest = Digest::of(library.synthesis_cells).to_hex();
    return library;
}

CellLibraryPtr load_cell_library(const std::filesystem::path& path) {
    const std::string bytes = read_file(path, max_liberty_bytes);
    try {
        return std::make_shared<const CellLibrary>(read_cell_library(bytes));
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", path.string(), error.what()));
    }
}

}  // namespace gfsim::explore
