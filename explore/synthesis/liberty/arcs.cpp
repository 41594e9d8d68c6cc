#include "explore/synthesis/liberty/arcs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace gfsim::explore::liberty {
namespace {

using Groups = std::vector<Statement>;

/// Those whose type starts with `type`, of which there must be one.
Groups timing_groups(const Pin& from, const Pin& to, std::string_view type) {
    Groups groups = to.source.all("timing");
    std::erase_if(groups, [&](const Statement& group) {
        const std::string given = group.keyword("timing_type");
        return !(given.empty() ? "combinational" : given).starts_with(type) ||
               std::ranges::count(group.at("related_pin").words(), from.name) == 0;
    });
    if (groups.empty()) {
        to.source.refuse(fmt::format("pin {} has no {} timing whose related_pin is {}",
                                     quote(to.name), type, quote(from.name)));
    }
    return groups;
}

const Table& finest(const std::vector<Table>& tables) {
    return *std::ranges::max_element(tables, {},
                                     [](const Table& table) { return table.values.size(); });
}

/// An edge that has no table takes the other's.
Edges<Table> worst_tables(const Groups& groups, const Edges<std::string_view>& names,
                          const TableReader& reader) {
    Edges<std::vector<Table>> found;
    for (const Statement& group : groups) {
        for (const int edge : {0, 1}) {
            if (const auto table = group.find(names[edge])) {
                found[edge].push_back(reader.read(*table));
            }
        }
    }
    if (found[0].empty() && found[1].empty()) {
        groups.front().refuse(
            fmt::format("the timing group has no {} or {} table", names[0], names[1]));
    }
    const auto worst = [&](int edge) {
        const std::vector<Table>& tables = found[found[edge].empty() ? 1 - edge : edge];
        return worst_of(tables, finest(tables));
    };
    return {worst(0), worst(1)};
}

Arc read_arc(const std::string& sense, const Groups& groups, const TableReader& reader) {
    return {sense, worst_tables(groups, {"cell_rise", "cell_fall"}, reader),
            worst_tables(groups, {"rise_transition", "fall_transition"}, reader)};
}

/// As the group states it, or else as the function implies.
std::string sense_of(const Statement& group, TruthTable function, int input) {
    std::string sense = group.keyword("timing_sense");
    if (sense == "positive_unate" || sense == "negative_unate" || sense == "non_unate")
        return sense;
    if (!sense.empty()) group.at("timing_sense").refuse(quote(sense) + " is not a timing_sense");
    const TruthTable low = cofactor(function, input, false);
    const TruthTable high = cofactor(function, input, true);
    if ((low & ~high) == 0) return "positive_unate";
    return (high & ~low) == 0 ? "negative_unate" : "non_unate";
}

/// ABC refuses arcs from one pin whose tables have different indices.
void share_indices(std::vector<Arc>& arcs) {
    for (const auto kind : {&Arc::delay_ns, &Arc::transition_ns}) {
        for (const int edge : {0, 1}) {
            std::vector<Table> tables;
            tables.reserve(arcs.size());
            for (const Arc& arc : arcs) tables.push_back((arc.*kind)[edge]);
            for (Arc& arc : arcs) (arc.*kind)[edge] = worst_of({(arc.*kind)[edge]}, finest(tables));
        }
    }
}

std::vector<Arc> logic_arcs(const Cell& cell, int input, const TableReader& reader) {
    Groups rest = timing_groups(cell.inputs[input], cell.output, "combinational");
    std::vector<Arc> arcs;
    while (!rest.empty()) {
        const std::string sense = sense_of(rest.front(), cell.function, input);
        const auto alike = std::ranges::stable_partition(rest, [&](const Statement& group) {
            return sense_of(group, cell.function, input) != sense;
        });
        arcs.push_back(read_arc(sense, {alike.begin(), alike.end()}, reader));
        rest.erase(alike.begin(), alike.end());
    }
    share_indices(arcs);
    return arcs;
}

}  // namespace

void read_timing(Cell& cell, const TableReader& tables) {
    const auto setup_ns = [&](const Pin& clock, const Pin& data) {
        return worst_tables(timing_groups(clock, data, "setup_rising"),
                            {"rise_constraint", "fall_constraint"}, tables);
    };
    if (cell.clock_gate) {
        Pin& clock = cell.inputs[cell.clock_gate->clock];
        clock.arcs = {
            read_arc("positive_unate", timing_groups(clock, cell.output, "combinational"), tables)};
        cell.clock_gate->setup_ns = setup_ns(clock, cell.inputs[cell.clock_gate->enable]);
        return;
    }
    if (!cell.flip_flop) {
        for (int i = 0; i < std::ssize(cell.inputs); ++i) {
            cell.inputs[i].arcs = logic_arcs(cell, i, tables);
        }
        return;
    }
    Pin& clock = cell.inputs[cell.flip_flop->clock];
    const Pin& data = cell.inputs[cell.flip_flop->data.input];
    clock.arcs = {read_arc("non_unate", timing_groups(clock, cell.output, "rising_edge"), tables)};
    cell.flip_flop->setup_ns = setup_ns(clock, data);
}

}  // namespace gfsim::explore::liberty
