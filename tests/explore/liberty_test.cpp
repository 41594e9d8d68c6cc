#include <catch2/catch.hpp>
#include <random>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "explore/synthesis/cell_library.hpp"
#include "explore/synthesis/liberty/power.hpp"
#include "tests/support/files.hpp"

using namespace gfsim;
using namespace gfsim::explore;
using Catch::Contains;
using liberty::input_tables;
using liberty::truth_table;

namespace {

using Edits = std::vector<std::pair<std::string_view, std::string_view>>;

/// With the first occurrence of each text replaced.
std::string tiny_text(const Edits& edits = {}) {
    std::string text = read_file(test::source_path("tests/data/tiny.lib"), 1 << 20);
    for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
    return text;
}

CellLibrary tiny(const Edits& edits = {}) {
    return read_cell_library(tiny_text(edits));
}

constexpr std::string_view nand_inputs = R"(pin (A) { direction : input; capacitance : 2; }
    pin (B) { direction : input; capacitance : 2; })";

}  // namespace

TEST_CASE("Liberty functions follow the format's precedence") {
    const auto [a, b, c, d, e, f] = input_tables;
    const liberty::Variables pins{{"A", a}, {"B", b}, {"C", c}};
    CHECK(truth_table("A B + C", pins) == ((a & b) | c));
    CHECK(truth_table("A & B ^ C", pins) == (a & (b ^ c)));
    CHECK(truth_table("(!((A*B) | C'))", pins) == (~(a & b) & c));
    CHECK(truth_table("!!A (B+1)", pins) == a);
    for (const char* wrong : {"", "A +", "(A", "A)", "IQ", "A & & B"}) {
        CHECK_FALSE(truth_table(wrong, pins));
    }
    CHECK_FALSE(truth_table(std::string(1'000'000, '('), pins));
}

TEST_CASE("a function that is printed reads back as itself") {
    const std::vector<std::string> names{"A", "B", "C", "D", "E", "F"};
    liberty::Variables pins;
    for (std::size_t i = 0; i < names.size(); ++i) pins[names[i]] = input_tables[i];
    std::mt19937_64 generator(1);
    for (int trial = 0; trial < 200; ++trial) {
        const liberty::TruthTable function = generator();
        CHECK(truth_table(liberty::sum_of_products(function, names), pins) == function);
    }
    CHECK(liberty::sum_of_products(~(pins["A"] & pins["B"]), {"A", "B"}) == "(!B)+(!A)");
}

TEST_CASE("a library's figures are read in its own units") {
    const CellLibrary library = tiny();
    CHECK(library.name == "tiny");
    CHECK(library.inverter.delay_ns == Approx(0.010));
    CHECK(library.inverter.delay_ns_per_pf == Approx(2));
    CHECK(library.inverter.leakage_nw == Approx(0.5));
    CHECK(library.nand2.area_um2 == 3);
    CHECK(library.nand2.delay_ns == Approx(0.020));  // at the inverter's slope of 55 ps
    CHECK(library.nand2.output_toggle_pj == Approx(0.004));
    CHECK(library.nand2.input_toggle_pj == Approx(0.002 * 2 * 2 / 2));
    CHECK(library.xor2.area_um2 == 4 * 3);
    CHECK(library.flip_flop.setup_ns == Approx(0.040));
    CHECK(library.flip_flop.clock_pin_pj == Approx(0.010 + 0.020 + 0.002 * 2 * 2));
    CHECK(library.driving_cell == "strong_buffer");
    CHECK_THAT(library.synthesis_cells, !Contains("isolating_nand"));
    CHECK(read_cell_library(library.synthesis_cells).digest == library.digest);
    std::string other_line_ends = tiny_text();
    std::ranges::replace(other_line_ends, '\n', '\r');
    CHECK(read_cell_library(other_line_ends).digest == library.digest);
}

TEST_CASE("another way to say the same gives the same figures, and the same copy for the tools") {
    const Edits edits = GENERATE(values<Edits>({
        {{R"("CK"; next)", R"x("( CK )"; next)x"}},
        {{R"("CK"; next_state : "D")", "CK; next_state : (!(D'))"}},
        {{R"("IQ";)", R"("!IQN";)"}},
        {{R"("!A + !B")", "!(B & A)"}},
        {{R"("!A + !B")", "(A B)'"}},
        {{"area : 2;", "area : 2; dont_use : false;"}},
        {{"area : 2;", "area : 9; area : +2.0e0 // later"}},
        {{"is_isolation_cell : true", R"(dont_use : "TRUE")"}},
        {{nand_inputs, "pin (A, B) { direction : input; capacitance : 2; }"}},
        {{nand_inputs, "pin (A, B) { direction : input; }"},
         {"nom_voltage", "default_input_pin_cap : 2; nom_voltage"}},
        {{nand_inputs, "pin (A, B) { direction : input; fall_capacitance : 2; }"}},
        {{"(1, ff)", R"x((0.001,"pF"))x"}},
        {{"\"1ps\"", "\"0.001 ns\""}},
        {{R"(related_pin : "A B";)", R"(related_pin : "B A"; timing_sense : negative_unate;)"}},
        {{"cell_fall", R"(ocv_sigma_cell_fall (scalar) { values ("1"); } cell_fall)"},
         {"rise_transition",
          R"(ocv_sigma_rise_transition (scalar) { values ("1"); } rise_transition)"},
         {"rise_power", R"(ocv_sigma_rise_power (scalar) { values ("1"); } rise_power)"}},
        {{"nom_voltage : 2;", "operating_conditions (only) { voltage : 2; }"}},
        {{"nom_voltage : 2;",
          "operating_conditions (a) { voltage : 1; } operating_conditions (b) { voltage : 2; }"
          "default_operating_conditions : b;"}},
        {{"nom_voltage", "wire_load (w) { capacitance : 9; } default_wire_load : w; nom_voltage"}},
        {{"/* A", "\xef\xbb\xbf/* \xa9 \xc2\xa9 A"}},
    }));
    CAPTURE(edits.front().second);
    const CellLibrary expected = tiny();
    const CellLibrary library = tiny(edits);
    CHECK(library.synthesis_cells == expected.synthesis_cells);
    CHECK(library.nand2.input_toggle_pj == Approx(expected.nand2.input_toggle_pj));
    CHECK(library.nand2.output_toggle_pj == Approx(expected.nand2.output_toggle_pj));
}

TEST_CASE("a cell without a leakage of its own has the library's") {
    const CellLibrary by_cell = tiny({{"nom_v", "default_cell_leakage_power : 70; nom_v"}});
    CHECK(by_cell.nand2.leakage_nw == Approx(0.07));
    CHECK(by_cell.inverter.leakage_nw == Approx(0.5));
    const CellLibrary by_area = tiny({{"nom_v", "default_leakage_power_density : 10; nom_v"}});
    CHECK(by_area.nand2.leakage_nw == Approx(0.03));
}

TEST_CASE("leakage is a mean over the states and a sum over the supplies") {
    const CellLibrary library = tiny({{"cell_leakage_power : 500;", R"(
        leakage_power () { when : "A"; related_pg_pin : VDD; value : 100; }
        leakage_power () { when : "!A"; related_pg_pin : VDD; value : 300; }
        leakage_power () { related_pg_pin : VSS; value : 10; })"}});
    CHECK(library.inverter.leakage_nw == Approx(0.21));
}

TEST_CASE("a change is priced by the tables of its state, or else by the default one") {
    const CellLibrary library = tiny({{"internal_power", R"(internal_power () { related_pin : "A";
        when : "B"; power (scalar) { values ("30"); } } internal_power)"}});
    const liberty::CellPower power(*std::ranges::find(library.cells, "nand", &liberty::Cell::name));
    CHECK(power.output_pj({.states = input_tables[1]}) == Approx(0.030));
    CHECK(power.output_pj({.states = ~input_tables[1]}) == Approx(0.006));
    CHECK(power.output_pj({.falls = true, .states = ~input_tables[1]}) == Approx(0.002));
}

TEST_CASE("the default wire load follows its points, and then its slope") {
    const CellLibrary library = tiny({{"nom_v", R"(default_wire_load : w; wire_load (w) {
        capacitance : 2; slope : 5; fanout_length (1, 1); fanout_length (3, 7); } nom_v)"}});
    CHECK(library.files->front().wire_pf(2) == Approx(0.002 * 4));
    CHECK(library.files->front().wire_pf(13) == Approx(0.002 * 57));
    CHECK(library.wire_toggle_pj == Approx(0.002 * 2 * 2 / 2));
    CHECK(tiny().wire_toggle_pj == 0);
}

TEST_CASE("cells for hold fixing and for clocks are known by their names") {
    const std::string_view name = GENERATE("HB1xp67", "CKINVDCx8");
    CHECK(tiny({{"strong_buffer", name}}).driving_cell == "weak_buffer");
}

TEST_CASE("of several arcs from one pin, the slowest counts") {
    const CellLibrary library = tiny({{"internal_power", R"(timing () { related_pin : "A B";
        cell_rise (by_load) { index_2 ("0, 20"); values ("50, 110", "50, 110"); } }
        internal_power)"}});
    CHECK(library.nand2.delay_ns == Approx(0.050));
}

TEST_CASE("a flip-flop that inverts is chosen only if it is smaller with its inverter") {
    const std::string text = tiny_text({{"cell (flop)", "cell (other)"}, {R"("D";)", R"("!D";)"}});
    const std::size_t start = text.find("cell (other)");
    const auto with_other = [&](std::string_view area) {
        std::string cell = text.substr(start, text.rfind('}') - start) + "cell (flop)";
        return tiny({{"cell (flop)", cell.replace(cell.find("20"), 2, area)}}).flip_flop;
    };
    CHECK(with_other("17").name == "other + inv");
    CHECK(with_other("17").area_um2 == 19);
    CHECK(with_other("19").name == "flop");
    CHECK(tiny({{R"("D";)", R"("!D";)"}, {R"("IQ";)", R"("IQN";)"}}).flip_flop.name == "flop");
}

TEST_CASE("cells are left out by pattern") {
    const CellLibrary library = read_cell_library(tiny_text(), {"str*"});
    CHECK(library.driving_cell == "weak_buffer");
    CHECK_THAT(library.synthesis_cells, !Contains("strong_buffer"));
    CHECK_THROWS_WITH(read_cell_library(tiny_text(), {"STR*"}), Contains("'STR*' matches no cell"));
}

TEST_CASE("no name reaches the tools in a form that could be taken for a command") {
    CHECK_THAT(tiny({{"strong_buffer", R"("1; exec ls")"}}).synthesis_cells,
               Contains("cell (_1__exec_ls)"));
}

TEST_CASE("a library that cannot be used is refused with the cause") {
    const auto [from, to, message] = GENERATE(table<const char*, const char*, const char*>({
        {"area : 2;", "area : big;", "line 16: 'area' has 'big' in place of a number"},
        {"area : 2;", "area 2;", "line 16: expected ':' or '(' after 'area'"},
        {"area : 2;", "", "line 15: the cell has no area, in cell 'inv'"},
        {"area : 2;", "area : 2; dont_use : maybe;", "line 16: dont_use must be true or false"},
        {"capacitance : 1;", "", "line 18: the input has no capacitance"},
        {"\"A'\"", "A +", "line 21: function 'A +' is not a Boolean expression"},
        {"\"A'\"", "\"!a\"", "line 21: function '!a' is not a Boolean expression"},
        {R"(related_pin : "A";)", "",
         "line 22: the timing group has no related_pin, in cell 'inv'"},
        {R"("A B")", R"("A")", "no combinational timing whose related_pin is 'B'"},
        {"rise_transition", "other", "line 22: the timing group has no rise_transition"},
        {"setup_rising", "setup_falling", "no setup_rising timing"},
        {"strong_buffer", "weak_buffer", "an earlier cell has this name"},
        {"area : 20;", "area : 20; dont_use : true;", "no rising-edge D flip-flop"},
        {R"("CK"; next)", R"("!CK"; next)", "no rising-edge D flip-flop"},
        {R"("D";)", R"("D ^ IQ";)", "no rising-edge D flip-flop"},
        {"!A + !B", "A + B", "no two-input NAND gate"},
        {R"("8, 18", "8, 18")", R"("8, 18")", "2 values for 4 places"},
        {"0, 10\"", "10, 10\"", "index_2 does not ascend"},
        {"1ps", "1pF", "is not a time_unit"},
        {"nom_voltage : 2;", "", "no supply voltage"},
        {"nom_voltage : 2;", "include_file (other.lib);", "include_file"},
        {"library (", "module (", "expected a Liberty 'library' group"},
    }));
    CHECK_THROWS_WITH(tiny({{from, to}}), Contains(message));
}

TEST_CASE("damaged libraries are read or refused, and nothing else") {
    const std::string whole = tiny_text();
    std::mt19937 generator(1);
    for (int trial = 0; trial < 500; ++trial) {
        std::string text = whole;
        CHECK_THROWS_AS(read_cell_library(text.substr(0, generator() % (text.size() - 2))),
                        BadInput);
        for (int i = 0; i < 3; ++i)
            text[generator() % text.size()] = "(){}\";:\\/*-0e \n"[generator() % 16];
        try {
            const CellLibrary library = read_cell_library(text);
            CHECK(library.nand2.area_um2 > 0);
        } catch (const BadInput& error) {
            CHECK_THAT(error.what(), !Contains("\n"));
        }
    }
    std::string nested = "library (deep) {";
    for (int i = 0; i < 100'000; ++i) nested += "g () {";
    CHECK_THROWS_WITH(read_cell_library(nested), Contains("nested too deeply"));
}
