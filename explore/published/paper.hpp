#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <variant>
#include <vector>

#include "explore/io/json_input.hpp"
#include "explore/point/job.hpp"
#include "explore/point/software.hpp"
#include "explore/published/printed_number.hpp"

// A file of published figures, as docs/published.md describes it.

namespace gfsim::explore {

/// A design or a software algorithm to measure. Cells that need the same one share it.
struct Subject {
    /// As the file gives it.
    std::string text;
    std::variant<SoftwareJob, Job> job;
};

using SubjectPtr = std::shared_ptr<Subject>;

/// A row or a column of a printed table.
struct Heading {
    std::string text;
    /// Counted from 1, in the paper's order.
    int number;
};

struct PublishedCell {
    std::string id;
    std::string table;
    std::string title;
    std::optional<Heading> row;
    std::optional<Heading> column;
    Json printed;
    /// If `printed` is a single value: as it was written, and the number that it shows, if any.
    std::string printed_text;
    std::optional<PrintedNumber> number;
    /// If not empty, it gives the number that a printed formula stands for.
    std::string formula;
    /// Empty for a quoted cell.
    std::string metric;
    /// The cell's own design under "", and those others that its expressions name.
    std::map<std::string, SubjectPtr> subjects;
    /// A share of the printed value.
    double tolerance = 0;
    /// Measured only with --all.
    bool large = false;

    std::string note;
    /// Why it cannot be measured, is not expected to be equal, or is known not to be.
    std::string quoted;
    std::string estimate;
    std::string differs;
    /// Cells with the same name here are compared by their order and ratios.
    std::string series;
    std::string finding;

    /// Into Paper::source.
    const JsonNode* place = nullptr;
    /// Throws BadInput with the cell's file, line and id in front.
    [[noreturn]] void refuse(std::string_view cause) const;
};

struct Paper {
    std::string name;
    std::string citation;
    std::vector<PublishedCell> cells;
    std::shared_ptr<const JsonNode> source;
};

/// `name` holds unless the contents give one; technology files are relative to `folder`. Throws
/// BadInput, naming the cell, for whatever can be seen to be wrong before anything is measured.
Paper read_paper(JsonNode contents, const std::string& name, const std::filesystem::path& folder);

/// A shipped paper by its name, or else a file.
Paper load_paper(const std::string& name_or_file);

}  // namespace gfsim::explore
