#include <fmt/core.h>

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/import/inference/inference.hpp"
#include "explore/import/request.hpp"
#include "explore/point/design_text.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

ImportRequest request_from(const Arguments& arguments) {
    Sources sources{.top = arguments.text_or("top", "")};
    std::vector<std::string> keys;
    for (const std::string& word : arguments.operands(1, Arguments::any_number)) {
        std::error_code ignored;
        const bool is_key = word.find('=') != word.npos && !std::filesystem::exists(word, ignored);
        is_key ? keys.push_back(word) : sources.files.push_back(word);
    }
    if (sources.files.empty())
        throw BadInput(
            "import needs a file: Verilog, SystemVerilog, BLIF or a straight-line program");
    for (const std::string& folder : arguments.texts("include"))
        sources.include_dirs.emplace_back(folder);
    for (const std::string& define : arguments.texts("define")) {
        const std::size_t equals = std::min(define.find('='), define.size());
        sources.defines[define.substr(0, equals)] =
            define.substr(std::min(equals + 1, define.size()));
    }
    return ImportRequest(std::move(sources), parse_settings(keys));
}

int import_design(const Arguments& arguments) {
    const std::filesystem::path out = arguments.text("out");
    if (!boost::iends_with(out.string(), ".json"))
        throw BadInput("--out: a design file's name ends in .json");
    ImportRequest request = request_from(arguments);
    for (const std::filesystem::path& file : request.file.sources.files) note_input(file);
    require_replaceable(out, design_file_kind());

    const Module module = request.read();
    const Inference inference = infer(module, request.file, request.is_reflected);
    make_folder(out.parent_path() / ".");
    write_file(out, design_file_kind(), design_file_text(inference.file, out.parent_path()));

    if (arguments.has("json")) {
        Json json{{"design_file", out.string()},
                  {"fault", inference.fault.empty() ? Json() : Json(inference.fault)}};
        for (const auto& [label, text] : inference.findings) json["found"][label] = text;
        print_json(json);
    } else {
        Table table;
        for (const auto& [label, text] : inference.findings)
            table.add({printable(label), printable(text)});
        fmt::print("{}{}\n", table.to_string(), printable(out.string()));
    }
    std::fflush(stdout);
    if (!inference.fault.empty()) fmt::print(stderr, "gfsim: {}\n", inference.fault);
    return exit_success;
}

const CommandRegistration import_command({
    .name = "import",
    .operands = "FILE... [KEY=VALUE...] --out FILE.json",
    .summary = "Work out how to drive your own RTL, and write a design file for it",
    .options =
        {
            {"out", "FILE", "the design file, which then stands for an architecture's name"},
            {"top", "NAME", "the top module (default: the one that no other instantiates)"},
            {"include", "DIR", "a folder of include files", true},
            {"define", "NAME[=TEXT]", "a Verilog macro", true},
            json_option(),
        },
    .run = import_design,
});

}  // namespace
}  // namespace gfsim::explore
