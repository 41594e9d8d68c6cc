#include "explore/synthesis/cell_library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/synthesis/liberty/plain_copy.hpp"
#include "explore/synthesis/liberty/unpack.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

using Cells = std::vector<const liberty::Cell*>;

struct Function {
    std::size_t inputs = 0;
    /// The first rows of its truth table. Any of these will do: the inputs may come in any order.
    std::vector<liberty::TruthTable> tables;
};

Cells computing(Cells cells, const Function& function) {
    const liberty::TruthTable rows = (1U << (1U << function.inputs)) - 1;
    std::erase_if(cells, [&](const liberty::Cell* cell) {
        return cell->inputs.size() != function.inputs ||
               std::ranges::count(function.tables, cell->function & rows) == 0;
    });
    return cells;
}

bool inverts(const liberty::Cell& cell) {
    return cell.flip_flop && cell.flip_flop->inverts();
}

/// A flip-flop that inverts is charged for an inverter.
const liberty::Cell& smallest(const Cells& cells, std::string_view kind, double inverter_um2 = 0) {
    if (cells.empty())
        throw BadInput(fmt::format(
            "the library has no {} for general use; if it comes in several files, give them all",
            kind));
    return **std::ranges::min_element(cells, {}, [&](const liberty::Cell* cell) {
        return cell->area_um2 + (inverts(*cell) ? inverter_um2 : 0);
    });
}

CellFigures followed_by(CellFigures first, const CellFigures& next) {
    first.name += " + " + next.name;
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
    figures.name = fmt::format("{} × {}", gates, nand2.name);
    figures.area_um2 = gates * nand2.area_um2;
    figures.leakage_nw = gates * nand2.leakage_nw;
    return figures;
}

/// For a library that has its inverter and its flip-flop.
void choose_gates(const Cells& logic, const OperatingPoint& point, CellLibrary& library) {
    library.nand2 = point.figures(smallest(computing(logic, {2, {0b0111}}), "two-input NAND gate"));
    const auto gate = [&](const Function& plain, const Function& inverse, int nands, int levels) {
        if (const Cells cells = computing(logic, plain); !cells.empty()) {
            return point.figures(smallest(cells, "gate"));
        }
        const Cells cells = computing(logic, inverse);
        return cells.empty()
                   ? made_of(library.nand2, nands, levels)
                   : followed_by(point.figures(smallest(cells, "gate")), library.inverter);
    };
    // Inversions are free where they end in an XOR, so most products become NAND gates.
    library.and2 = library.nand2;
    library.or2 = gate({2, {0b1110}}, {2, {0b0001}}, 3, 2);
    library.xor2 = gate({2, {0b0110, 0b1001}}, {}, 4, 3);
    library.mux2 = gate({3, {0xca, 0xac, 0xe2, 0xb8, 0xe4, 0xd8}},
                        {3, {0x35, 0x53, 0x1d, 0x47, 0x1b, 0x27}}, 4, 2);

    const Cells buffers = computing(logic, {1, {0b10}});
    library.buffer = point.figures(smallest(buffers, "buffer"));
    const auto mismatch = [&](const liberty::Cell* buffer) {
        return std::abs(
            std::log(point.figures(*buffer).delay_ns_per_pf / library.flip_flop.delay_ns_per_pf));
    };
    library.driving_cell = (*std::ranges::min_element(buffers, {}, mismatch))->name;
}

/// A Liberty file's text, and what a message about it starts with.
struct Source {
    std::string text;
    std::string label;
};

void read_files(std::vector<Source> sources, CellLibrary& library) {
    // The order of the cells breaks ties in mapping, so it must not be the order of the arguments.
    std::multimap<std::string, Source> by_digest;
    for (Source& source : sources)
        by_digest.emplace(Digest::of(source.text).to_hex(), std::move(source));
    const auto files = std::make_shared<std::deque<liberty::Library>>();
    std::set<std::string> names;
    for (auto& [digest, source] : by_digest) {
        const liberty::Library& file = files->emplace_back(std::move(source.text), source.label);
        const liberty::Library& first = files->front();
        if (std::abs(file.supply_v / first.supply_v - 1) > 1e-6) {
            file.source.refuse(fmt::format("it is for {:g} V, and {} for {:g} V", file.supply_v,
                                           quote(first.source.value()), first.supply_v));
        }
        names.insert(file.source.value());
        library.files_digest += digest;
    }
    library.name = fmt::format("{}", fmt::join(names, " + "));
    library.files = files;
}

CellLibrary choose_cells(std::vector<Source> sources, const std::vector<std::string>& dont_use) {
    CellLibrary library;
    read_files(std::move(sources), library);
    library.cells = read_cells(*library.files, dont_use);
    Cells logic;
    Cells flip_flops;
    Cells clock_gates;
    for (const liberty::Cell& cell : library.cells) {
        (cell.clock_gate ? clock_gates : cell.flip_flop ? flip_flops : logic).push_back(&cell);
    }

    const liberty::Cell& inverter = smallest(computing(logic, {1, {0b01}}), "inverter");
    const liberty::Cell& flip_flop =
        smallest(flip_flops, "rising-edge D flip-flop", inverter.area_um2);
    const OperatingPoint point(inverter);

    library.slope_ns = point.slope_ns();
    library.load_pf = point.load_pf();
    library.inverter = point.figures(inverter);
    library.flip_flop = point.figures(flip_flop);
    if (inverts(flip_flop)) {
        library.flip_flop = followed_by(library.flip_flop, library.inverter);
    }
    choose_gates(logic, point, library);

    const double supply_v = inverter.library->supply_v;
    library.wire_toggle_pj = inverter.library->wire_pf(1) * supply_v * supply_v / 2;
    if (!clock_gates.empty()) {
        const liberty::Cell& gate = smallest(clock_gates, "clock gate");
        library.clock_gate = point.figures(gate);
        library.synthesis_clock_gate = liberty::plain_copy("gate", {&gate}, supply_v);
    }
    logic.push_back(&flip_flop);
    library.synthesis_cells = liberty::plain_copy("cells", logic, supply_v);
    library.digest = Digest::of(library.synthesis_cells).to_hex();
    return library;
}

template <typename Action>
auto naming(const std::filesystem::path& path, const Action& action) {
    try {
        return action();
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", path.string(), error.what()));
    }
}

CellLibrary read_files(const std::vector<std::filesystem::path>& paths,
                       const std::vector<std::string>& dont_use) {
    if (paths.size() == 1) {
        return naming(paths.front(),
                      [&] { return read_cell_library(liberty::unpack(paths.front()), dont_use); });
    }
    std::vector<Source> sources;
    sources.reserve(paths.size());
    for (const std::filesystem::path& path : paths) {
        sources.push_back(
            {naming(path, [&] { return liberty::unpack(path); }), path.string() + ": "});
    }
    return choose_cells(std::move(sources), dont_use);
}

}  // namespace

std::vector<std::pair<std::string_view, std::string>> CellLibrary::choices() const {
    std::vector<std::pair<std::string_view, std::string>> chosen{
        {"flip_flop", flip_flop.name}, {"nand2", nand2.name},
        {"xor2", xor2.name},           {"or2", or2.name},
        {"mux2", mux2.name},           {"inverter", inverter.name},
        {"buffer", buffer.name},       {"driver", driving_cell}};
    if (clock_gate) chosen.emplace_back("clock_gate", clock_gate->name);
    return chosen;
}

CellLibrary read_cell_library(std::string text, const std::vector<std::string>& dont_use) {
    std::vector<Source> sources;
    sources.push_back({std::move(text), ""});
    return choose_cells(std::move(sources), dont_use);
}

CellLibraryPtr load_cell_library(const std::vector<std::filesystem::path>& paths,
                                 const std::vector<std::string>& dont_use) {
    if (paths.empty()) throw BadInput("a library needs at least one Liberty file");
    CellLibrary library = read_files(paths, dont_use);
    for (const std::filesystem::path& path : paths)
        library.arguments += " --liberty " + shell_word(path.string());
    for (const std::string& pattern : dont_use)
        library.arguments += " --dont-use " + shell_word(pattern);
    return std::make_shared<const CellLibrary>(std::move(library));
}

}  // namespace gfsim::explore
